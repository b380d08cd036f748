import pytest

from schemas.formats.charsets import UndecodableError, decode

TEXT = (
    "他们说这个新的图书馆在我们的城市中是一个很大的地方，有不少人来这里看书，也有人为了学习而来。"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_whole_sentence_leaves_no_doubt(encoding):
    assert decode(TEXT.encode(encoding)) == (TEXT, encoding.removesuffix("-sig"), "")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("declared", ["utf-8", "gb2312", "big5", "iso-8859-1"])
def test_a_declaration_within_the_bytes_is_ignored(encoding, declared):
    page = f'<meta charset="{declared}"><p>{TEXT}</p>'
    assert decode(page.encode(encoding)).text == page


def test_a_stated_encoding_takes_the_place_of_gb_and_big5_but_not_of_unicode():
    for encoding in ("cp1252", "utf-8", "utf-16"):
        assert decode("Zürich".encode(encoding), "windows-1252").text == "Zürich"
    with pytest.raises(UndecodableError, match="not in UTF-8, UTF-16 or ascii"):
        decode(TEXT.encode("gbk"), "ascii")


def test_bytes_that_fit_nothing_are_refused_with_what_was_tried():
    with pytest.raises(UndecodableError, match="not in UTF-8, UTF-16, GB or Big5"):
        decode(TEXT.encode() + b"\xff")
