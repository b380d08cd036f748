import pytest

from producers.crawler.credentials import Keyring
from schemas.errors import InputError
from schemas.settings.sources.base import Credential


@pytest.fixture
def cookies(tmp_path):
    return Keyring([Credential(name="c", host="News.example", file="cookie.txt")], tmp_path, {})


@pytest.mark.parametrize(
    "saved",
    [b"a=1; b=2", b"\xef\xbb\xbfa=1; b=2\r\n", b"Cookie: a=1; b=2\n", b"'cookie: a=1; b=2'\n"],
)
def test_a_cookie_file_as_people_save_it(cookies, tmp_path, saved):
    (tmp_path / "cookie.txt").write_bytes(saved)
    assert cookies.secret("c", "https://news.example/a") == "a=1; b=2"


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (None, "cannot read"),
        (b"\n", "holds no cookie"),
        (b"a=secret\nb=2", "one line"),
        ("a=secret…".encode(), "ASCII"),
        ("a=secret".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_cookie_file_is_named_and_not_quoted(cookies, tmp_path, saved, cause):
    if saved:
        (tmp_path / "cookie.txt").write_bytes(saved)
    with pytest.raises(InputError, match=cause) as caught:
        cookies.secret("c", "https://news.example/")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("host", ["a.news.example", "news.example.test", "news.example@b.example"])
def test_a_cookie_is_for_one_host(cookies, host):
    assert cookies.secret("c", f"https://{host}/") == ""


def test_a_keyring_counts_only_usable_new_values(tmp_path):
    keyring = Keyring([Credential(name="c", host="a.example", file="c.txt")], tmp_path, {})
    counts = [keyring.renewals()]
    for saved in ("a=1", "a=1\n", "", "a=1", "a=2"):
        (tmp_path / "c.txt").write_text(saved)
        counts.append(keyring.renewals())
    assert counts == [{}, {"c": 1}, {"c": 1}, {"c": 1}, {"c": 2}, {"c": 3}]
