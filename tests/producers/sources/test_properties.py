"""Seeded random and damaged input: parsing never raises, and what it gives can be stored."""

import json
from random import Random
from zoneinfo import ZoneInfo

import msgspec
import pytest

from producers.sources.dates import EARLIEST, LATEST, find_time
from producers.sources.urls import canonical_url
from producers.sources.values import MAX_COUNT
from schemas.settings.sources.sites import SiteRule
from tests.support.samples import (
    ARTICLE,
    ARTICLE_URL,
    BEIJING,
    BID,
    MID,
    MID_TIME,
    NOW,
    SEARCH,
    TIMELINE,
    cards,
    fetch,
    import_rows,
    only,
    post,
    row,
)

PIECES = [
    *'0129²٣༣ :-/.,+%&#?@[]<>"\\\0\r\n\x1b\u200b\ud83d年月日万Z😀',
    *(MID, BID, MID_TIME, ARTICLE_URL, "http://", "//", "xn--", "9" * 30, "E+15", "e99", "+99:99"),
    *("0001-01-01", "9999-12-31T23:59:59", "2026-02-29", "99999", "昨天", "分钟前", "...全文"),
    *("<img alt>", "<a href>", "<a href=", "<base href=", "<!--", "<table>", "&#xd800;", "&#0;"),
]
ODD = [None, True, 0, -1, 2**64, 10**400, 0.5, 1e300, float("nan"), float("inf"), [], {}, [[]]]
ROW = row(bid=BID, url=ARTICLE_URL, title="题", author="禾", likes=1, fetched_at=NOW, whole=True)
ANSWER = cards(post(retweeted_status=post(), isLongText=True, pic_num=1), post(id="7"), since_id=5)


@pytest.fixture(params=range(2))
def random(request):
    return Random(request.param)


def noise(random):
    return "".join(random.choices(PIECES, k=random.randint(0, 5)))


def mutated(value, random):
    """A JSON value with a few of its parts replaced or removed."""
    if random.random() < 0.08:
        return random.choice([random.choice(ODD), noise(random), f"{value}{noise(random)}"])
    if isinstance(value, dict):
        return {key: mutated(part, random) for key, part in value.items() if random.random() > 0.04}
    return [mutated(part, random) for part in value] if isinstance(value, list) else value


def damaged(body, random):
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(body))
        patch = random.choice([random.randbytes(2), noise(random).encode(errors="ignore")])
        body = body[:start] + patch + body[start + random.choice([0, 1, 30]) :]
    return body


def check(parsed):
    """Returns how many documents there were, so that a test can show that it reached some."""
    msgspec.msgpack.encode(parsed)  # refuses a string that is not valid Unicode
    assert parsed.verdict.usable or (parsed.detail and not parsed.documents)
    for request in parsed.requests:
        assert request.url.startswith(("http://", "https://"))
    for document in parsed.documents:
        assert 0 < len(document.id) <= 2048
        assert document.posted_at is not None or document.article
        assert document.posted_at is None or EARLIEST <= document.posted_at < LATEST
        assert 0 <= document.fetched_at < LATEST
        assert "\0" not in document.author + document.title + document.text + document.quoted
        for count in (document.likes, document.comments, document.reposts):
            assert count is None or (type(count) is int and 0 <= count <= MAX_COUNT)
    return len(parsed.documents)


def test_mutated_weibo_answers(random):
    urls = [TIMELINE, SEARCH, f"{SEARCH}&page={noise(random)}"]
    pages = (fetch(json.dumps(mutated(ANSWER, random)), random.choice(urls)) for _ in range(1000))
    assert sum(map(check, pages)) > 100


def test_damaged_weibo_answers(random):
    body = json.dumps(ANSWER, ensure_ascii=False).encode()
    assert sum(check(fetch(damaged(body, random))) for _ in range(1000)) > 10


def test_every_row_is_a_document_or_a_rejection(random):
    weibo = ROW | {"id": MID, "posted_at": MID_TIME}
    rows = [mutated(random.choice([ROW, weibo]), random) for _ in range(3000)]
    rows += [damaged(json.dumps(ROW).encode(), random).replace(b"\n", b"") for _ in range(1000)]
    parsed = import_rows(*rows)
    assert check(parsed) > 1000
    assert len(parsed.documents) + len(parsed.rejections) == len(rows)


def test_damaged_site_pages(random):
    documents = 0
    for _ in range(40):
        encoding = random.choice(["utf-8", "gb18030"])
        body = damaged(ARTICLE.encode(encoding), random)
        selector = random.choice(["", "p", "*", noise(random).encode(errors="ignore").decode()])
        field = random.choice(["title", "date", "author", "body"])
        rule = SiteRule(
            **{field: selector}, encoding=encoding, force_encoding=random.random() < 0.7
        )
        for layout in ("site_list", "site_article"):
            documents += check(fetch(body, ARTICLE_URL, layout, rule=rule))
    assert documents > 5


def test_random_bytes(random):
    for _ in range(20):
        body = random.randbytes(random.randint(0, 300))
        assert check(import_rows(body)) == check(fetch(body)) == 0
        check(fetch(body, ARTICLE_URL, "site_article"))


def test_a_canonical_url_is_its_own(random):
    for _ in range(3000):
        link = random.choice(["", "https://", ARTICLE_URL]) + noise(random) + noise(random)
        if url := canonical_url(link, ARTICLE_URL):
            assert canonical_url(url) == url, link


def test_any_time_that_is_read_is_in_range(random):
    for _ in range(3000):
        found = find_time(noise(random), BEIJING, random.choice([None, 0, NOW, 2**62]))
        assert found is None or EARLIEST <= found < LATEST


def test_a_post_has_one_id_and_time_however_it_came(random):
    for _ in range(200):
        seconds = random.randrange(1_400_000_000, NOW)
        mid = str((seconds - 515_483_463) << 22 | random.getrandbits(22))
        stated = random.choice(["刚刚", "3小时前", "昨天 21:30", "06-27", noise(random)])
        crawled = fetch(
            cards(post(id=mid, created_at=stated)),
            random.choice([TIMELINE, SEARCH]),
            fetched_at=random.randrange(seconds, LATEST),
            zone=ZoneInfo(random.choice(["UTC", "America/Lima"])),
        )
        imported = import_rows(row(id=mid, posted_at=seconds + random.randint(-86_400, 86_400)))
        for document in (only(crawled), only(imported)):
            assert (document.id, document.posted_at) == (mid, seconds)
