"""Which column is taken for what, and the flags that settle the rest."""

import json

import pytest
from msgspec.structs import replace

from moodtide.cli.document_rows import document_row
from producers.importing.files import ImportFile
from producers.importing.plans import Choices
from schemas.errors import InputError
from tests.support.samples import BEIJING, BID, MID, MID_TIME, at, cards, fetch, only, post, row
from tests.support.saving import as_csv, as_lines, read

TEXT = post()["text"]
UNIX = at(MID_TIME)
LATER_MID = str(int(MID) + (30 << 22))


def table(headings, *cells):
    return as_csv([dict(zip(headings.split(), cells, strict=True))])


COLLECTED = {
    "weibo-search": table(
        "id bid user_id 用户昵称 微博正文 头条文章url 发布位置 转发数 评论数 点赞数 发布时间 ip",
        *(f"{MID}\t", BID, 1, "小禾", TEXT, "https://a.example", "西湖", 1, 2, 3, MID_TIME, "浙江"),
    ),
    "nghuyong": as_lines(
        [
            {"_id": MID, "mblogid": BID, "created_at": MID_TIME, "content": TEXT}
            | {"ip_location": "发布于 浙江", "reposts_count": 1, "comments_count": 2}
            | {"attitudes_count": 3, "user": {"_id": "1", "nick_name": "小禾"}}
        ]
    ),
    "MediaCrawler, saved by a spreadsheet": table(
        "note_id content create_time create_date_time liked_count comments_count shared_count "
        "last_modify_ts note_url ip_location user_id nickname",
        *("4.38131E+15", TEXT, UNIX, f"{MID_TIME}+08:00", 3, 2, 1, "1.72E+12"),
        *(f"https://m.weibo.cn/detail/{MID}", "浙江", 1, "小禾"),
    ),
    "numbered, in traditional characters": table(
        "id 微博ID 作者 內容 發佈時間 點讚數 評論 轉發 IP屬地",
        *(7, MID, "小禾", TEXT, "06月09日 16:42", 3, "评论[2]", "转发 1", "IP属地：浙江"),
    ),
    "English": table(
        "Post-ID Username Body Date Like_Count Comments Shares Province",
        *(BID, "小禾", TEXT, "9 Jun 2019", 3, 2, 1, "浙江"),
    ),
}


@pytest.mark.parametrize("collector", COLLECTED)
def test_a_collected_post_is_the_crawled_one(save, collector):
    crawled = only(fetch(cards(post(region_name="发布于 浙江"))))
    assert read(save(COLLECTED[collector])) == ([replace(crawled, fetched_at=0)], [])


def test_weibo_spider_holds_a_repost_and_its_original_in_one_cell(save):
    text = "转发理由:说得好\xa0\xa0\n原始用户: 阿青\n转发内容: 原话\xa0[组图共2张]\xa0原图"
    content = table("微博id 微博正文 发布时间 点赞数 转发数 评论数", BID, text, MID_TIME, 3, 1, 2)
    (found,), _ = read(save(content))
    assert (found.id, found.text, found.quoted) == (MID, "说得好", "原话")
    assert (found.likes, found.comments, found.reposts) == (3, 2, 1)


@pytest.mark.parametrize(("own_id", "text"), [(BID, "早"), (MID, "小禾:早")])
def test_only_weibo_cn_puts_the_author_before_the_text(save, own_id, text):
    content = table("微博id 发布者昵称 微博正文 发布时间", own_id, "小禾", "小禾:早", MID_TIME)
    assert read(save(content))[0][0].text == text


def test_weibo_crawlers_markup_becomes_text(save):
    markup = '好<br />&quot;<span class="url-icon"><img alt=[泪] src="x.png" /></span>'
    item = {"id": int(MID), "bid": BID, "text": markup, "created_at": "2019-06-09"}
    path = save(json.dumps({"user": {}, "weibo": [item | {"retweet": {"text": "原<br />话"}}]}))
    (found,), _ = read(path)
    assert (found.text, found.quoted) == ('好\n"[泪]', "原\n话")
    assert read(path, html=False)[0][0].text == markup


def test_other_markup_stays_unless_the_flag_is_given(save):
    path = save(as_csv([row(text="<p>一</p><p>二 &amp; 三</p>")]))
    assert read(path)[0][0].text == "<p>一</p><p>二 &amp; 三</p>"
    assert "--html" in ImportFile(path).notes[-1]
    assert read(path, html=True)[0][0].text == "一\n二 & 三"


@pytest.mark.parametrize(
    ("content", "is_known"),
    [
        (table("comment_id note_id content create_time", LATER_MID, MID, "同意", UNIX + 30), True),
        (table("微博id 评论id 评论内容 评论时间", MID, LATER_MID, "同意", UNIX + 30), True),
        (table("微博id 评论内容 时间", MID, "同意", UNIX + 30), False),
    ],
)
def test_a_comment_never_takes_its_posts_place(save, content, is_known):
    (found,), _ = read(save(content))
    assert (found.text, found.posted_at) == ("同意", UNIX + 30)
    assert found.id == LATER_MID if is_known else found.id.startswith("row-")


@pytest.mark.parametrize(
    ("heading", "cell"), [("微博id", MID), ("链接", f"https://weibo.com/1/{BID}")]
)
@pytest.mark.parametrize("times", [("17:00", "18:00"), ("", "")])
def test_comments_that_know_only_their_post_are_not_copies_of_it(save, heading, cell, times):
    rows = [
        {heading: cell, "用户": author, "时间": f"2019-06-09 {time}", "内容": text}
        for author, time, text in zip("甲乙", times, "好坏", strict=True)
    ]
    documents, _ = read(path := save(as_csv(rows)))
    assert len({found.id for found in documents} - {MID}) == 2
    assert "rows as comments" in ImportFile(path).notes[0]
    assert {found.id for found in read(path, comments=False)[0]} == {MID}
    assert read(save(as_csv(rows[:1])), comments=True)[0] == documents[:1]
    assert read(save(as_lines(document_row(one, BEIJING) for one in documents)))[0] == documents


def test_a_cut_or_edited_copy_is_no_comment(save):
    rows = [row(id=MID, posted_at=MID_TIME, text=text) for text in ("开头...全文", "改过了")]
    assert [found.id for found in read(save(as_csv(rows)))[0]] == [MID, MID]


@pytest.mark.parametrize("comments", [None, True])
def test_media_crawlers_comment_keeps_its_counts_and_its_posts_link(save, comments):
    headings = "comment_id note_id content create_time sub_comment_count comment_like_count"
    path = save(table(headings, LATER_MID, MID, "同意", UNIX + 30, 2, 3))
    (found,), _ = read(path, comments=comments)
    assert (found.id, found.comments, found.likes) == (LATER_MID, 2, 3)
    assert found.url == f"https://m.weibo.cn/detail/{MID}?cid={LATER_MID}"


@pytest.mark.parametrize("text", ["开头…全文", "开头...全文： http://m.weibo.cn/1/2 \u200b"])
def test_what_an_export_states_beats_what_its_text_suggests(save, text):
    plain = row(id=MID, posted_at=MID_TIME, text=text, url="")
    documents, _ = read(save(as_csv([plain | {"whole": ""}, plain | {"whole": "TRUE"}])))
    assert [(found.whole, bool(found.url)) for found in documents] == [(False, True), (True, False)]


def test_an_empty_column_loses_to_a_filled_one_or_is_pointed_out(save):
    assert read(save(table("时间 微博正文 内容", MID_TIME, "", "好")))[0][0].text == "好"
    assert "Every text is empty" in ImportFile(save(table("时间 正文", MID_TIME, ""))).notes[-1]


def test_a_post_beside_its_comment_needs_the_flag(save):
    headings = "微博id 微博正文 发布时间 点赞数 comment_id 评论内容 评论时间"
    path = save(table(headings, MID, TEXT, MID_TIME, 3, LATER_MID, "同意", UNIX + 30))
    with pytest.raises(InputError, match=r"two columns for text.*--map text=COLUMN"):
        read(path)
    (comment,), _ = read(path, columns={"text": "评论内容"})
    assert (comment.id, comment.posted_at, comment.likes) == (LATER_MID, UNIX + 30, None)
    (found,), _ = read(path, columns={"text": "微博正文"})
    assert (found.id, found.text, found.likes) == (MID, TEXT, 3)


@pytest.mark.parametrize("date", ["2026/8/19", "2026-08-19 00:00:00"])
def test_values_show_what_a_name_does_not_and_the_notes_say_so(save, date):
    path = save(table("日期 时间 内容 评论 ip", date, "14:30", TEXT, "同意", "192.0.2.1"))
    (found,), _ = read(path)
    assert (found.posted_at, found.comments, found.region) == (at("2026-08-19 14:30"), None, "")
    assert ImportFile(path).notes == [
        "read as: CSV, UTF-8",
        "taken: posted_at=日期, time_of_day=时间, text=内容",
        "left: 评论, ip",
    ]


def test_map_names_any_column_or_none(save):
    path = save("八月\n" + table("id When 说的话 text", "4.38E+15", "2026-08-19", TEXT, "other"))
    columns = {"posted_at": "when", "text": "说的话"}
    assert read(path, columns=columns) == ([], [("line 3", "id rounded by a spreadsheet")])
    assert read(path, columns=columns | {"id": ""})[0][0].text == TEXT
    with pytest.raises(InputError, match="no column 'gone', which --map names for likes"):
        ImportFile(path, choices=Choices({"likes": "gone"}))


@pytest.mark.parametrize(
    ("other", "order", "day"),
    [
        ("19/08/2026", None, "2026-04-03"),
        ("08/19/2026", None, "2026-03-04"),
        ("05/06/2026", "dmy", "2026-04-03"),
        ("05/06/2026", "mdy", "2026-03-04"),
    ],
)
def test_other_rows_or_the_flag_settle_a_dates_order(save, other, order, day):
    path = save(as_csv([row(posted_at="03/04/2026 9:05"), row(posted_at=other)]))
    assert read(path, date_order=order)[0][0].posted_at == at(f"{day} 09:05")
    assert not order or read(path)[1][0] == ("line 2", "ambiguous date")


@pytest.mark.parametrize(("mark", "counts"), [(",", [2000, 12_000]), (".", [2])])
def test_the_flag_settles_a_point_in_a_count(save, mark, counts):
    path = save(as_csv([row(likes="2.000"), row(likes="1,2万")]))
    assert [found.likes for found in read(path, decimal_mark=mark)[0]] == counts


@pytest.mark.parametrize(
    ("extra", "texts"), [({}, ["'=1", "'Tis"]), ({"whole": "true"}, ["=1", "'Tis"])]
)
def test_only_an_exported_csv_loses_the_quote_before_a_formula(save, extra, texts):
    rows = [row(text=text) | extra for text in ("'=1", "'Tis")]
    assert [found.text for found in read(save(as_csv(rows)))[0]] == texts
    assert read(save(as_lines(rows)))[0][0].text == "'=1"


def test_mids_that_a_spreadsheet_zeroed_are_pointed_out(save):
    rows = [row(id=int(MID) // 10 * 10 + 10 * step, posted_at=MID_TIME) for step in range(6)]
    assert "Every id ends in 0" in ImportFile(save(as_csv(rows))).notes[-1]
    assert len(ImportFile(save(as_csv([*rows, row(id=MID)]))).notes) == 2
