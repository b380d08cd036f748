from itertools import product

import pytest

from schemas.formats.cells import guard, unguard


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@小明 你好", "'@小明 你好"),
        (" \n-1", "' \n-1"),
        ("＝1", "'＝1"),
        ("'=1+1", "''=1+1"),
        ("4381312410216312", "4381312410216312\t"),
        ("007", "007\t"),
        ("3/4", "3/4\t"),
        ("1e5", "1e5\t"),
        *((plain, plain) for plain in ("", "'", "'Tis", "''好''", "666", "0", "1+1=2", "3月")),
    ],
)
def test_only_what_a_spreadsheet_would_change_is_guarded(text, cell):
    assert guard(text) == cell
    assert unguard(cell) == text


def test_every_text_comes_back():
    pieces = ["", "'", "=", " ", "\t", "\n", "0", "7", "4381312410216312", "好"]
    texts = set(map("".join, product(pieces, repeat=4)))
    assert [text for text in texts if unguard(guard(text)) != text] == []
