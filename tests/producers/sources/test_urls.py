import pytest

from producers.sources.urls import canonical_url


@pytest.mark.parametrize(
    ("link", "canonical"),
    [
        ("HTTP://News.Example:80/a/../b?z=1&utm_medium=x&a=2#c", "http://news.example/b?a=2&z=1"),
        ("https://me:secret@news.example", "https://news.example/"),
        ("https://news.example/新", "https://news.example/%E6%96%B0"),
        ("file:///notes.txt", None),
        ("https://news.example/" + "a" * 2048, None),
    ],
    ids=["spelling", "password", "Chinese", "scheme", "length"],
)
def test_canonical_urls(link, canonical):
    assert canonical_url(link) == canonical
