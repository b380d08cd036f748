import pytest
from msgspec.structs import replace

from moodtide.actions.erasing.names import spellings_of
from moodtide.cli.document_rows import document_row
from producers.sources.values import MAX_COUNT
from tests.support.samples import (
    ARTICLE,
    ARTICLE_URL,
    BEIJING,
    BID,
    MID,
    MID_TIME,
    at,
    cards,
    fetch,
    import_rows,
    only,
    post,
    row,
)

LINK = f"https://weibo.com/1/{BID}?refer_flag=1"
LATER = "2019-07-01"


@pytest.mark.parametrize(
    "cells",
    [
        {"id": MID},
        {"id": int(MID)},
        {"id": float(MID)},
        {"id": f"{MID}\t"},
        {"id": f"'{MID}"},
        {"id": f'="{MID}"'},
        {"id": f"{int(MID):,}"},
        {"id": f"00{MID}"},
        {"id": MID, "posted_at": "5分钟前"},
        {"id": MID, "posted_at": "今天 16:42"},
        {"id": BID},
        {"id": "7", "url": LINK},
        {"id": "", "url": f"m.weibo.cn/detail/{MID}"},
        {"id": "4.38E+15", "bid": BID},
        {"id": "4381312410216310", "bid": BID},
        {"id": MID, "posted_at": "2019-06-09"},
        {"id": MID, "posted_at": "2019-06-10 17:00"},
        {"id": MID, "posted_at": "06月09日 16:42"},
        {"id": MID, "posted_at": "09/06/2019 16:42"},
    ],
    ids=str,
)
def test_a_weibo_row_is_the_crawled_post(cells):
    crawled = only(fetch(cards(post())))
    imported = only(import_rows(row(posted_at=MID_TIME) | cells))
    assert (imported.id, imported.posted_at, imported.url) == (MID, at(MID_TIME), crawled.url)
    assert imported.timed_by_id


def test_a_long_number_that_holds_another_time_is_no_mid():
    document = only(import_rows(row(id=MID)))
    assert document.id.startswith("row-")
    assert document.posted_at == at("2026-08-19 14:30")


@pytest.mark.parametrize(
    "rows",
    [
        [row(text="一"), row(text="二")],
        [row(id="1"), row(id="2")],
        [row(), row(posted_at="2026-08-19 14:31")],
        [row(id="", url=ARTICLE_URL, text=text) for text in "一二"],
        [row(id=own, url=LINK, posted_at="2019-06-09 18:00") for own in ("c1", "c2")],
        [row(id=own, url=LINK, posted_at="06月09日 18:00", fetched_at=LATER) for own in "ab"],
        [row(id="4.38E+15", bid=bid, posted_at=MID_TIME) for bid in (BID, "Hy7j30UgV")],
    ],
    ids=["numbered files", "ids", "times", "comments", "Weibo comments", "no year", "rounded ids"],
)
def test_different_rows_do_not_collide(rows):
    assert len({document.id for document in import_rows(*rows).documents}) == 2


@pytest.mark.parametrize(
    "change",
    [
        {"id": 1},
        {"id": "1.0"},
        {"id": "001"},
        {"posted_at": "2026-08-19T06:30:00Z"},
        {"text": " cafe\u0301\xa0真好\r\n"},
        {"likes": 9, "author": "小禾", "fetched_at": "2026-08-20"},
    ],
    ids=str,
)
def test_a_copy_of_a_row_has_its_id(change):
    first, copy = import_rows(row(text="café 真好"), row(text="café 真好") | change).documents
    assert first.id == copy.id


def test_the_hash_of_a_row_never_changes():
    # Stored projects would count every row twice.
    assert only(import_rows(row())).id == "row-ad3aecd781abc39f7270aa3ae17205a4"


def test_printed_documents_import_unchanged():
    documents = [
        only(fetch(cards(post(isLongText=True, retweeted_status=post(text="原话"))))),
        only(fetch(cards(post(id="2011010012345", created_at="2010-10-01 08:00")))),
        only(fetch(ARTICLE, ARTICLE_URL, "site_article")),
        replace(only(fetch(ARTICLE, ARTICLE_URL, "site_article")), posted_at=None),
        only(import_rows(row(title="标题", likes=0))),
    ]
    again = import_rows(*(document_row(document, BEIJING) for document in documents))
    assert again.documents == [replace(document, fetched_at=0) for document in documents]


def test_the_fetch_time_is_what_the_file_says():
    unsaid, said = import_rows(row(), row(posted_at="5分钟前", fetched_at="2026-08-19")).documents
    assert unsaid.fetched_at == 0
    assert (said.fetched_at, said.posted_at) == (at("2026-08-19"), at("2026-08-18 23:55"))


@pytest.mark.parametrize("ending", ["...全文", "展开全文c", "展开c \u200b"])
def test_a_weibo_text_that_was_cut_is_marked(ending):
    assert not only(import_rows(row(id=MID, posted_at=MID_TIME, text=f"可是 {ending}"))).whole


def test_loose_accents_are_joined_but_not_in_what_moodtide_printed():
    loose = row(text="cafe\u0301 \u0f43", author="Zoe\u0308")
    theirs, ours = import_rows(loose, loose | {"whole": True}).documents
    assert (theirs.text, theirs.author, ours.text) == ("café \u0f43", "Zoë", loose["text"])


def test_a_text_that_a_spreadsheet_lost_gives_way_to_any_copy():
    document = only(import_rows(row(id=MID, posted_at=MID_TIME, text="#NAME?")))
    assert (document.id, document.text, document.whole) == (MID, "", False)


def test_an_empty_text_still_counts():
    assert only(import_rows(row(text=""))).text == ""


@pytest.mark.parametrize(
    ("stated", "count"),
    [
        ("1,234", 1234),
        ("1.2万", 12_000),
        ("１２", 12),
        (12.0, 12),
        ("赞", 0),
        ("赞[15]", 15),
        ("1.234.567", 1_234_567),
        (10**20, MAX_COUNT),
        ("", None),
        (-1, None),
        (float("nan"), None),
    ],
)
def test_counts(stated, count):
    assert only(import_rows(row(likes=stated))).likes == count


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b'{"id": 1, "te', "not JSON"),
        ([1, 2], "not a JSON object"),
        ({"posted_at": "2026-08-19"}, "no text"),
        (row(text=["一"]), "no text"),
        (row(id=4.38e15, posted_at=MID_TIME), "id rounded by a spreadsheet"),
        (row(id="c1", url=LINK, posted_at="06月09日 18:00"), "incomplete date"),
        (row(posted_at=None), "no date"),
        (row(posted_at="03/04/2026"), "ambiguous date"),
        (row(posted_at="08月19日"), "incomplete date"),
        (row(posted_at="1970-01-01"), "unreadable date"),
        (row(fetched_at="later"), "unreadable date"),
        (row(likes="many"), "unreadable count"),
        (row(likes="1.000"), "ambiguous count"),
        (row(id="4.38E+15"), "id rounded by a spreadsheet"),
        (row(id="4381310000000000", posted_at=MID_TIME), "id rounded by a spreadsheet"),
    ],
)
def test_a_bad_row_is_rejected_and_the_rest_go_on(bad, reason):
    parsed = import_rows(row(id="1"), bad, row(id="3"))
    assert len(parsed.documents) == 2
    assert [(found.item, found.reason) for found in parsed.rejections] == [("line 2", reason)]


def test_a_comments_link_stands_for_the_comment_and_not_its_post():
    link = f"https://m.weibo.cn/detail/4381312000000001?cid={MID}"
    comment = only(import_rows(row(id=MID, url=link, posted_at=MID_TIME)))
    assert (comment.id, comment.url) == (MID, link)
    assert spellings_of(link) == {link, MID}
