import json
import tracemalloc
from random import Random

import pytest

from producers.importing import json_reader
from producers.importing.files import ImportFile
from producers.importing.json_reader import TOO_LARGE, JsonReader
from schemas.errors import InputError
from tests.support.samples import row
from tests.support.saving import read

ATOMS = [-1.5e-7, 12345678901234567890123, float("-inf"), True, None, "", '好\\"]}\n😊\ud83d' * 3]


def reader_of(text):
    def pieces(size):
        yield from (text[at : at + size] for at in range(0, len(text), size))

    return JsonReader(pieces, "a.json")


def invented(random, depth=3):
    inner = [invented(random, depth - 1) for _ in range(random.randrange(4) if depth else 0)]
    return random.choice([random.choice(ATOMS), inner, {f"键{n}": v for n, v in enumerate(inner)}])


def walked(text):
    reader = reader_of(text)
    items = list(reader.items())
    reader.finish()
    return items


@pytest.mark.parametrize("size", [1, 2, 7, 64])
def test_it_agrees_with_the_standard_parser_wherever_the_pieces_end(monkeypatch, size):
    monkeypatch.setattr(json_reader, "PIECE_CHARACTERS", size)
    random = Random(size)
    for _ in range(100):
        text = json.dumps([invented(random) for _ in range(4)], indent=random.choice([None, 1]))
        at = random.randrange(1, len(text))
        for variant in (text, text[:at], text[:at] + random.choice('",]x') + text[at:]):
            try:
                expected = json.loads(variant, strict=False)
            except json.JSONDecodeError as error:
                place = f"at line {error.lineno}, column {error.colno},"
            else:
                assert walked(variant) == expected
                continue
            # Newer Pythons point to a spare comma, and not past it.
            with pytest.raises(InputError, match=place if len(variant) <= len(text) else "valid"):
                walked(variant)


@pytest.mark.parametrize("size", [1, 2, 7])
def test_a_value_past_the_limit_is_passed_over(monkeypatch, size):
    monkeypatch.setattr(json_reader, "PIECE_CHARACTERS", size)
    monkeypatch.setattr(json_reader, "MAX_PAGE_BYTES", 50)
    text = json.dumps([1, {"a": [ATOMS] * 3}, 2, '\\"' * 99, 3])
    assert walked(text) == [1, TOO_LARGE, 2, TOO_LARGE, 3]
    with pytest.raises(InputError, match="not valid JSON"):
        walked(text[:150])


def test_each_list_of_an_object_is_read_from_its_own_place(save, monkeypatch):
    monkeypatch.setattr(json_reader, "PIECE_CHARACTERS", 50)
    lists = {name: [row(id=n, text=f"{name}{n}") for n in range(2)] for name in "甲乙"}
    documents, rejections = read(save("\ufeff" + json.dumps({"n": [1], "data": lists, "z": 0})))
    assert ([one.text for one in documents], rejections) == (["甲0", "甲1", "乙0", "乙1"], [])


def test_a_large_document_is_never_held_whole(save, monkeypatch):
    monkeypatch.setattr("producers.importing.tables.SAMPLE_ROWS", 10)
    rows = [row(id=number, text="x" * 20_000) for number in range(1000)]
    path = save(json.dumps({"weibo": rows}, indent=1))
    ImportFile(save(json.dumps(rows[:1]), "loads the models.json"))
    tracemalloc.start()
    try:
        assert sum(len(page.lines) for page in ImportFile(path).pages()) == 1000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 4
    finally:
        tracemalloc.stop()
