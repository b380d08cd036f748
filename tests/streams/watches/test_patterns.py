import re

import pytest

from schemas.formats.folding import fold
from streams.watches.patterns import candidates_for


@pytest.mark.parametrize(
    ("phrase", "written"),
    [
        ("사랑", ["사랑해요", "\u1109\u1161\u1105\u1161\u11bc"]),
        ("？！", ["真的?!", "真的？\u200b！", "真的⁈"]),
        ("——。", ["好——。", "好︱︱｡"]),
    ],
)
def test_korean_and_punctuation_narrow_a_search_too(phrase, written):
    regex, traces = candidates_for(fold(phrase))
    for text in written:
        assert re.search(regex, text)
        assert all(set(signs) & set(text) for signs in traces)
    assert not re.search(regex, "真的吗？太好了！好。")
