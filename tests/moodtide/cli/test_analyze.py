import json
import subprocess

import pytest
from click.testing import CliRunner

from moodtide.cli import main
from moodtide.cli.commands.analyze import MAX_CHARACTERS
from tests.support.commands import Moodtide

LINES = ["太開心了[哈哈]", "", "http://t.cn/A6x", "The library\u2028opens", '=1+1 "气死我了"\t\\']
EMOTIONS = ["joy", "anger", "sadness", "fear", "surprise", "neutral"]


@pytest.fixture
def analyze(tmp_path):
    def run(content, *options):
        (tmp_path / "文本.txt").write_bytes(content)
        words = ["-C", str(tmp_path), "analyze", *options, str(tmp_path / "文本.txt")]
        return CliRunner().invoke(main, words, catch_exceptions=False)

    return run


def rows_of(result):
    return [json.loads(line) for line in result.stdout.split("\n")[:-1]]


def test_each_line_gives_one_line_with_the_promised_keys(analyze, tmp_path):
    happy, blank, link, english, _ = rows = rows_of(analyze("\n".join(LINES).encode()))
    assert [row["text"] for row in rows] == LINES
    assert (happy["language"], happy["kind"], happy["emotion"]) == ("zh", "personal", "joy")
    assert happy["words"] == ["太", "开心", "了", "[哈哈]"]
    scores = happy["scores"]
    assert list(scores) == EMOTIONS
    assert sum(scores.values()) == pytest.approx(1)
    negative = scores["anger"] + scores["sadness"] + scores["fear"]
    assert happy["polarity"] == pytest.approx(scores["joy"] - negative)
    for row in (blank, link, english):
        assert (row["emotion"], row["scores"], row["polarity"]) == (None, None, None)
        assert (row["salience"], row["cues"]) == (None, [])
    assert happy["salience"] == pytest.approx((1 - scores["neutral"]) * scores["joy"], abs=1e-4)
    assert any("开心" in cue for cue in happy["cues"])
    assert english["words"] == ["The", "library", "opens"]
    assert not (tmp_path / ".moodtide").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_resaved_file_gives_the_same_lines(analyze, encoding, ending):
    resaved = "".join(line + ending for line in LINES).encode(encoding)
    assert analyze(resaved).stdout == analyze("\n".join(LINES).encode()).stdout


@pytest.mark.parametrize("encoding", ["gb18030", "big5", "utf-16", "utf-16-le", "utf-16-be"])
def test_another_encoding_gives_the_same_texts(analyze, encoding):
    rows = rows_of(analyze("今天天氣不錯\r\n\r\n太開心了".encode(encoding)))
    assert [row["text"] for row in rows] == ["今天天氣不錯", "", "太開心了"]


def test_an_ambiguous_text_is_refused_until_its_encoding_is_named(analyze):
    result = analyze("太差了\n".encode("gbk"))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "'太差了' as gb18030" in result.stderr
    assert rows_of(analyze("太差了\n".encode("gbk"), "--encoding", "gbk"))[0]["text"] == "太差了"


def test_an_overlong_line_is_refused_after_the_lines_before_it(analyze):
    result = analyze(b"first\n" + b"a" * (MAX_CHARACTERS + 1))
    assert (result.exit_code, [row["text"] for row in rows_of(result)]) == (1, ["first"])
    assert "Line 2 is longer than 1,000,000 characters" in result.stderr


def test_an_empty_file_gives_nothing(analyze):
    result = analyze(b"")
    assert (result.exit_code, result.output) == (0, "")


def test_a_piped_line_is_answered_at_once_under_any_locale(tmp_path):
    moodtide = Moodtide(tmp_path, {"LC_ALL": "C", "PYTHONUTF8": "0"})
    with moodtide.start("analyze", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write("气死我了\n".encode())
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["emotion"] == "anger"
    assert process.returncode == 0


def test_the_projects_dictionary_is_used(analyze, tmp_path):
    (tmp_path / "moodtide.toml").write_text('[words]\ndictionary_files = ["词典.txt"]', "utf-8")
    (tmp_path / "词典.txt").write_text("Model Y\n", "utf-8")
    (row,) = rows_of(analyze("Model Y降价".encode()))
    assert row["words"] == ["Model Y", "降价"]


def test_the_features_of_a_file_are_the_cues_that_its_texts_share(analyze):
    texts = ["这家店真恶心", "服务态度真恶心", "考上了，开心", "放假了，开心", "", "Hello there"]
    rows = rows_of(analyze("\n".join(texts).encode(), "--features"))
    assert [(row["emotion"], row["cue"][-2:], row["documents"]) for row in rows] == [
        ("joy", "开心", 2),
        ("anger", "恶心", 2),
    ]
