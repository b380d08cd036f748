import pytest

from schemas.formats.charsets import UndecodableError, decode
from schemas.formats.misreadings import doubt_about

TEXT = (
    "他们说这个新的图书馆在我们的城市中是一个很大的地方，有不少人来这里看书，也有人为了学习而来。"
)


def read(raw):
    decoded = decode(raw)
    return decoded.text, decoded.best.encoding, doubt_about(decoded)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_whole_sentence_leaves_no_doubt(encoding):
    assert read(TEXT.encode(encoding)) == (TEXT, encoding.removesuffix("-sig"), "")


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


def test_a_stray_zero_does_not_make_utf_8_something_else():
    text = "哈哈😂 ok\n" * 30 + "\0\n"
    assert read(text.encode()) == (text, "utf-8", "")


def test_bytes_that_fit_nothing_are_refused_with_what_was_tried():
    with pytest.raises(UndecodableError, match="not in UTF-8, UTF-16, GB or Big5"):
        decode(TEXT.encode() + b"\xff")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "gbk") for text in ("今天天气不错", "服务很好", "好" * 20, "售後服務")),
        *((text, "cp950") for text in ("今天天氣不錯", "這本書的價格是 20€，大家都說太貴了")),
        *((text, "utf-8") for text in ("好", "Zürich", "20°C ±2", "Привет", "ok\x1b[0m")),
        *((text, "utf-8") for text in ("😂", "ཀ", "é bom", "café", "à", "5μm", "© 2026", "α粒子")),
        ("楊紫\n", "utf-16"),
        *(
            (text, "utf-16-le")
            for text in (f"{TEXT}\n" * 3, "བཀྲ་ཤིས་བདེ་ལེགས།" * 9 + "\r\n", "a,b\n1,2")
        ),
        *((text, "utf-16-be") for text in (f"{TEXT}\n" * 3, "时间,正文\n2026,好😊")),
    ],
)
def test_a_short_or_unmarked_text_is_read_rightly(text, encoding):
    assert read(text.encode(encoding)) == (text, encoding.replace("gbk", "gb18030"), "")


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("太差了", "gbk", "as cp950, and '太差了' as gb18030"),
        ("对线，\n", "gbk", "as cp950, and '对线，' as gb18030"),
        ("楊紫\n", "big5", "'楊紫' as cp950, and '法档' as gb18030"),
        ("小\n", "gbk", "'С' as utf-8, which a few characters of GB"),
        ("1,2026-08-19,没钱\n", "gbk", "'ûǮ' as utf-8"),
        ("α", "utf-8", "'α' as utf-8"),  # or 伪
        ("a好", "utf-16-le", "as utf-16-be, and '好' as utf-16-le"),
    ],
)
def test_an_ambiguous_text_comes_with_both_readings(text, encoding, cause):
    assert cause in read(text.encode(encoding))[2]


def test_a_byte_order_mark_ends_the_doubt():
    assert read("α".encode("utf-8-sig")) == ("α", "utf-8", "")
