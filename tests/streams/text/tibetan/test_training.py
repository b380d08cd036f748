import json
from importlib.resources import files

import pytest
from click.testing import CliRunner

from moodtide.cli import main
from streams.text.tibetan.model import Model

# Invented words, which no other model would cut this way.
SENTENCES = {
    "ཀ་ཁ་གུའི་ཅེ་ཆོ།": "ཀ་ཁ་གུ འི ཅེ་ཆོ",
    "ཅེ་ཆོས་ཏི་ཀ་ཁ་གུ།": "ཅེ་ཆོ ས ཏི ཀ་ཁ་གུ",
    "12 ཏི་ཐོས་ཅེ་ཆོ། ok": "ཏི ཐོས ཅེ་ཆོ",
}
ROWS = [{"text": text, "words": words.split()} for text, words in SENTENCES.items()] * 20
CLEAN = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def train(source, output):
    words = ["train-tibetan", str(source), "--output", str(output)]
    return CliRunner().invoke(main, words, catch_exceptions=False)


def saved(path, text):
    path.write_bytes(text.encode())
    return path


def test_a_model_learns_the_words_of_its_texts(tmp_path):
    assert train(saved(tmp_path / "texts", CLEAN), tmp_path / "model").exit_code == 0
    model = Model.from_bytes((tmp_path / "model").read_bytes())
    assert model.cut("ཀ་ཁ་གུའི་ཏི་ཐོས་ཅེ་ཆོ") == ["ཀ་ཁ་གུ", "འི", "ཏི", "ཐོས", "ཅེ་ཆོ"]


def test_a_file_saved_another_way_gives_the_same_model(tmp_path):
    untidy = "\ufeff" + CLEAN.replace("\n", "\r\n\r\n").replace("་", "\u0f0c")
    for name, text in (("clean", CLEAN), ("untidy", untidy)):
        train(saved(tmp_path / name, text), tmp_path / f"{name}.model")
    assert (tmp_path / "clean.model").read_bytes() == (tmp_path / "untidy.model").read_bytes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no Tibetan text"),
        ('{"text": "你好", "words": ["你好"]}', "holds no Tibetan text"),
        ("text,words", "line 1: JSON is malformed"),
        ('\n{"text": "ཀ"}', "line 2: Object missing required field `words`"),
        ('{"text": "ཀ", "words": "ཀ"}', "line 1: Expected `array`"),
        ('{"text": "ཀ་ཁ", "words": ["ཀ"]}', "line 1: the `words` do not spell"),
    ],
)
def test_a_bad_file_is_named_and_the_old_model_kept(tmp_path, text, message):
    result = train(saved(tmp_path / "texts", text), saved(tmp_path / "model", "old"))
    assert result.exit_code == 1
    assert message in result.stderr
    assert (tmp_path / "model").read_text() == "old"


def test_the_texts_are_never_overwritten(tmp_path):
    texts = saved(tmp_path / "texts", CLEAN)
    assert "Name a new file" in train(texts, texts).stderr
    assert texts.read_bytes() == CLEAN.encode()


@pytest.mark.long
def test_the_command_makes_the_model_that_ships(data, tmp_path):
    train(data / "tibetan/segmented_train.jsonl.gz", tmp_path / "model")
    # Compared unpacked, as two builds of zlib may pack the same bytes differently.
    made, shipped = (
        Model.from_bytes(file.read_bytes())
        for file in (tmp_path / "model", files("streams.text.tibetan") / "builtin.model")
    )
    assert made == shipped
