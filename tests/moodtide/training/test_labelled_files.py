import gzip

import pytest

from moodtide.training.labelled_files import read_labelled, read_texts
from schemas.errors import InputError
from streams.core.labels import EMOTIONS
from tests.support.saving import workbook

ROWS = [("开心", "joy"), ('气死了, "破"售后', "anger")]
CSV = 'text,label\n开心,joy\n"气死了, ""破""售后",anger\n'
JSONL = '{"text": "开心", "label": "joy"}\n{"text": "气死了, \\"破\\"售后", "label": "anger"}\n'

SAVED = {
    "csv": CSV,
    "jsonl": JSONL,
    "gzip": gzip.compress(JSONL.encode()),
    "excel": "\ufeff" + CSV.replace("\n", "\r\n") + ",\r\n",
    "notepad": "\ufeff" + JSONL.replace("\n", "\r\n\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "semicolons": 'sep=;\ntext;label\n开心;joy\n"气死了, ""破""售后";anger',
    "tabs and more columns": 'id\tlabel\ttext\n1\tjoy\t开心\n2\tanger\t气死了, "破"售后\n',
    "a title": "八月标注,\n\n" + CSV,
    "joined": CSV.replace("joy\n", "joy\n\ufefftext,label\n"),
    "typed": CSV.replace("text,label", " Text , LABEL").replace("joy", " Joy."),
    "capital keys": JSONL.replace('"text"', '"Text"'),
    "traditional": CSV.replace("开心,joy", "開心,高興").replace("anger", "憤怒"),
    "GB": CSV.encode("gbk"),
    "UTF-16": CSV.encode("utf-16"),
    "one JSON document": "[" + ",".join(JSONL.splitlines()) + "]",
    "xlsx": workbook(标注=[["正文", "标签"], *ROWS], 说明=[["八月"]]),
    "Chinese headings": CSV.replace("text,label", "微博正文,情绪标签"),
    "another set's names": CSV.replace("joy", "happiness").replace("anger", "disgust"),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "labels").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "labels"

    return save


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(saved, way):
    file = read_labelled(saved(SAVED[way]), EMOTIONS)
    assert (file.rows, file.skipped) == (ROWS, [])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (CSV + ",joy", "line 4: no text"),
        (CSV + "好", "line 4: no label"),
        (CSV + "好,1", "line 4: unknown label '1'"),
        (CSV + "好,positive", "line 4: the label 'positive' names no emotion"),
        (CSV + "好,真好,joy", "line 4: more cells than columns"),
        (CSV + '"好,joy\n', "line 4: broken quoting"),
        (JSONL + '{"text": "好", "lab', "line 3: not a JSON object"),
        (JSONL + '{"text": null, "label": "joy"}', "line 3: no text"),
    ],
)
def test_a_bad_row_is_skipped_and_reported(saved, content, reason):
    file = read_labelled(saved(content), EMOTIONS)
    assert file.rows == ROWS
    assert "2 rows read, 1 skipped" in file.summary
    assert reason in file.summary


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n", "is empty"),
        ("text,label\n", "Each row needs"),
        ("text,label\n好,1\n", "unknown label '1'"),
        ("review,label\n好,joy\n", "and has review, label"),
        ("text,label,label\n好,joy,anger\n", "one named `label`"),
        ('[{"text": "好", "label": "joy"},]', "not valid JSON at line 1"),
        (gzip.compress(CSV.encode(), mtime=0)[:-5], "gzip"),
    ],
)
def test_an_unreadable_file_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_labelled(saved(content), EMOTIONS)


@pytest.mark.parametrize("heading", ["text", "微博正文", "content"])
def test_texts_to_exclude_need_no_label(saved, heading):
    assert read_texts(saved(f"{heading}\n開心\n")) == ["开心"]


def test_no_text_to_exclude_is_passed_over(saved):
    with pytest.raises(InputError, match="line 3: not a JSON object"):
        read_texts(saved(JSONL + '{"text": "好'))


@pytest.mark.parametrize("heading", ["情绪", "情感", "Emotion", "sentiment"])
def test_the_label_column_may_have_an_obvious_name(tmp_path, heading):
    (path := tmp_path / "mine.csv").write_text(f"内容,{heading}\n太好了,开心\n", encoding="utf-8")
    assert read_labelled(path, ["joy"]).rows == [("太好了", "joy")]
