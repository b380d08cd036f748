import sys
from types import SimpleNamespace

import msgspec
import pytest

from moodtide.runtime.drift import differences
from schemas.errors import SettingsError
from schemas.settings.loading import load_settings
from schemas.settings.project import AnalysisSettings
from schemas.settings.vocabulary import MAX_WORDS, Entry, Vocabulary, WordSettings
from schemas.settings.word_files import MAX_FILE_BYTES

FILES = 'dictionary_files = ["词典.txt"]\n'
CLEAN = "青禾书店 5 nt\n邹市明 nr\n云计算 3\nModel Y\n*ST某某\n"
ENTRIES = (
    Entry("*st某某"),
    Entry("model y"),
    Entry("云计算", 3),
    Entry("邹市明", 1, "nr"),
    Entry("青禾书店", 5, "nt"),
)


@pytest.fixture
def load(tmp_path):
    def read(content, table=FILES, **variables):
        raw = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "词典.txt").write_bytes(raw)
        (tmp_path / "moodtide.toml").write_text(f"[words]\n{table}", "utf-8")
        return load_settings(tmp_path, variables).analysis

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_resaved_dictionary_is_the_same(load, encoding, ending):
    assert load(CLEAN.replace("\n", ending).encode(encoding)).vocabulary.dictionary == ENTRIES


@pytest.mark.parametrize(
    "content",
    [
        "青禾书店\t5\tnt\n邹市明\t\tnr\n云计算\t3\t\nModel Y\t\t\n*ST某某\t\t\n\t\t",
        '"青禾书店",5,NT\n邹市明,,nr\n云计算,3.0,\nModel Y,,\n*ST某某,,\n,,',
        "青禾书店;5;nt\n邹市明;;nr\n云计算;3;\nModel Y;;\n*ST某某;;",
        "# 我的词典\n\n 青禾書店　５　ｎｔ \n鄒市明，nr\n"
        "\ufeff云计算\u00a03\nMODEL  Y\n＊ST某某\n云计算 3",
        "word,frequency,tag\n青禾书店,5,nt\n邹市明,,nr\n云计算,3,\nModel Y,,\n*ST某某,,",
        "词语\t词频\t词性\n" + CLEAN,
    ],
)
def test_a_retyped_dictionary_is_the_same(load, content):
    assert load(content).vocabulary.dictionary == ENTRIES


@pytest.mark.parametrize(
    ("line", "entries"),
    [
        ("Mate 60", [Entry("mate", 60), Entry("mate 60")]),
        ("model y", [Entry("model", 1, "y"), Entry("model y")]),
        ("Mate 60 5 nz", [Entry("mate 60", 5, "nz")]),
        ("Mate 60\t5", [Entry("mate 60", 5)]),
        ("iPhone 17 Pro", [Entry("iphone 17 pro")]),
        ("小米 17", [Entry("小米", 17)]),
        ("青禾 1,200 nt", [Entry("青禾", 1200, "nt")]),
        ("青禾，禾城、阿青", [Entry("禾城"), Entry("阿青"), Entry("青禾")]),
    ],
)
def test_a_line_that_can_be_read_two_ways_loses_no_word(line, entries):
    assert list(WordSettings(dictionary=(line,)).vocabulary.dictionary) == entries


def test_the_settings_have_the_last_word_over_a_file(load):
    analysis = load("青禾 ns", FILES + 'dictionary = ["青禾 nt"]')
    assert analysis.vocabulary.dictionary == (Entry("青禾", 1, "nt"),)


def test_stop_words_come_from_the_settings_and_from_files(load):
    table = 'stop_word_files = ["词典.txt"]\nstop_words = ["OK"]'
    analysis = load('回應\r\n#\r\n，\r\n"网传"\r\n曝光，热议、现场\r\n', table)
    assert set(analysis.vocabulary.stop_words) == {"ok", "回应", "网传", "曝光", "热议", "现场"}


def test_one_word_in_gbk_is_enough(load):
    assert load("邹市明".encode("gbk")).vocabulary.dictionary == (Entry("邹市明"),)


def test_an_empty_file_adds_nothing(load):
    assert load("").vocabulary == Vocabulary()


@pytest.mark.parametrize(
    ("content", "table", "expected"),
    [
        ("", 'dictionary_files = ["none.txt"]', "words.dictionary_files: cannot read none.txt"),
        ("", 'stop_word_files = ["."]', "words.stop_word_files: cannot read ."),
        ("", 'dictionary_files = "词典.txt"', "words.dictionary_files: write a list"),
        ("", 'dictionary = "青禾"', "words.dictionary: write a list"),
        ("", "stop_words = [13]", "words.stop_words[0]: write one text"),
        ("", 'stopwords = ["的"]', "did you mean stop_words?"),
        ("", 'segmenter = "hanlp"', "words.segmenter: choose one of jieba, rjieba"),
        ("青禾\n" + "禾" * 101, FILES, "词典.txt: line 2 has over 100 characters"),
        (b"PK\x03\x04\x14\0\0\0\x08\0\xff", FILES, "词典.txt: it is not plain text"),
        ("鄒市明\n王一博".encode("big5"), FILES, "save it as UTF-8"),
        ("曝光".encode("big5"), FILES, "and '曝光' as cp950: save it as UTF-8"),
        ("小米".encode("big5"), FILES, "save it as UTF-8"),
        ("谢谢".encode("gbk"), FILES, "a few characters of GB can do by chance"),
        ("青禾,nt,5", FILES, "词典.txt: line 1: give only word, frequency and tag"),
        ("\n1\t青禾\tnt", FILES, "词典.txt: line 2: give only word, frequency and tag"),
        (b"a\n" * (MAX_WORDS + 1), FILES, "words.dictionary: there may be 100,000"),
        (b"a" * (MAX_FILE_BYTES + 1), FILES, "词典.txt: a list of words may have 4 MB"),
    ],
    ids=range(17),
)
def test_a_mistake_is_named(load, content, table, expected):
    with pytest.raises(SettingsError) as caught:
        load(content, table)
    assert expected in str(caught.value)


def test_a_variable_chooses_the_segmenter(load):
    assert load("", MOODTIDE_WORDS_SEGMENTER="jieba").vocabulary.segmenter == "jieba"


def test_a_missing_jieba_stops_a_command_before_it_starts(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "jieba", None)
    with pytest.raises(SettingsError, match=r"words\.segmenter.*\[jieba\]"):
        load("", 'segmenter = "jieba"')


def test_a_generation_keeps_the_words_and_only_a_change_of_meaning_is_drift(load):
    stored = msgspec.json.decode(msgspec.json.encode(load(CLEAN)), type=AnalysisSettings)
    generation = SimpleNamespace(analysis=stored, model="model")

    def drift(*settings):
        return differences(generation, load(*settings), "model")

    assert hash(stored.vocabulary) == hash(load(CLEAN).vocabulary)
    assert drift("\r\n".join(reversed(CLEAN.splitlines()))) == []
    assert drift(CLEAN + "禾城") == ["the dictionary has changed"]
    assert drift(CLEAN, FILES + 'segmenter="jieba"\nstop_words=["a"]\nmuted_hashtags=["b"]') == [
        "the segmenter has changed",
        "the stop words have changed",
        "the muted hashtags have changed",
    ]
