"""MediaCrawler's exports, with no flags."""

import gzip
import sqlite3
from contextlib import closing
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace

from moodtide.actions.erasing.names import spellings_of
from moodtide.cli.document_rows import document_row
from producers.importing.files import ImportFile
from producers.importing.folders import files_under
from producers.sources.parsing import parse
from producers.sources.platforms.catalogue import platforms
from schemas.errors import InputError
from schemas.settings.project import Settings
from streams.emotion.scoring.loading import load_scorer
from streams.enrich.analyzer import Analyzer
from tests.support.bench import imported
from tests.support.media_crawler import (
    AWEME,
    FETCHED,
    FIRST,
    FORMS,
    NOTE,
    SECOND,
    TABLES,
    TIME,
    WEIBO_FIRST,
    WEIBO_SECOND,
    documents_in,
    tables_of,
    write_export,
)
from tests.support.samples import BEIJING, MID, at
from tests.support.saving import as_csv, as_lines, read


@pytest.fixture(params=FORMS)
def export(request, tmp_path):
    return lambda prefix: documents_in(tmp_path, tables_of(prefix), request.param)


def facts(document):
    counts = document.likes, document.comments, document.reposts
    return document.posted_at - TIME, counts, document.region, document.parent_id


def assert_thread(found, platform, post):
    for document in found.values():
        assert (document.platform, document.fetched_at, document.article) == (
            platform,
            FETCHED,
            False,
        )
        assert document.root_id == (post if document.parent_id else "")


def test_xiaohongshu(export):
    found = export("xhs")
    post, first = f"xiaohongshu:post:{NOTE}", f"xiaohongshu:comment:{FIRST}"
    assert {id_: facts(one) for id_, one in found.items()} == {
        post: (0, (12_000, 100_000, 3), "广东", ""),
        first: (60, (1000, 1, None), "上海", post),
        f"xiaohongshu:comment:{SECOND}": (120, (1000, 1, None), "", first),
    }
    assert_thread(found, "xiaohongshu", post)
    assert found[post].title == "电池鼓包了"
    assert found[post].text == "售后不理人[笑哭R] #电池召回# #你好，夏天#"
    assert found[post].url == f"https://www.xiaohongshu.com/explore/{NOTE}"
    assert found[first].url == f"{found[post].url}?comment_id={FIRST}"


def test_douyin(export):
    found = export("douyin")
    post, first = f"douyin:post:{AWEME}", "douyin:comment:7300000000000000201"
    assert {id_: facts(one) for id_, one in found.items()} == {
        post: (0, (120, 2, None), "广东", ""),
        first: (60, (5, 1, None), "上海", post),
        "douyin:comment:7300000000000000202": (120, (5, 1, None), "上海", first),
    }
    assert_thread(found, "douyin", post)
    assert (found[post].title, found[post].text) == (
        "",
        "电池鼓包了[捂脸]#电池召回##新能源# #售后# 没人管",
    )


def test_kuaishou(export):
    found, post = export("kuaishou"), "kuaishou:post:3xabc"
    assert {id_: facts(one) for id_, one in found.items()} == {
        post: (0, (120, None, None), "", ""),
        "kuaishou:comment:200000001": (61, (None, 1, None), "", post),
    }
    assert_thread(found, "kuaishou", post)
    assert found[post].text == "电池鼓包了 #电池召回# @小禾"


def test_bilibili(export):
    found = export("bilibili")
    post, first = "bilibili:post:200000001", "bilibili:comment:200000001"
    assert {id_: facts(one) for id_, one in found.items()} == {
        post: (0, (120, 2, 3), "", ""),
        first: (60, (5, 1, None), "", post),
        "bilibili:comment:200000002": (120, (5, 1, None), "", first),
        "bilibili:dynamic:900000000000000001": (5, (4, 2, 3), "", ""),
    }
    assert_thread(found, "bilibili", post)
    assert (found[post].title, found[post].text) == ("电池鼓包了", "")
    assert found["bilibili:comment:200000002"].text == "回复@小禾:是啊[叹气]"


def test_zhihu(export):
    found = export("zhihu")
    post, first = "zhihu:answer:3000000001", "zhihu:comment:10000000001"
    assert {id_: facts(one) for id_, one in found.items()} == {
        post: (0, (120, 2, None), "", ""),
        "zhihu:zvideo:3000000001": (0, (120, 2, None), "", ""),
        first: (60, (5, 1, None), "上海", post),
        "zhihu:comment:10000000002": (120, (5, 1, None), "上海", first),
    }
    assert_thread(found, "zhihu", post)
    assert (found[post].title, found[post].quoted) == ("", "如何看待电池召回？")
    assert found["zhihu:zvideo:3000000001"].text == "摘要"


def test_tieba(export):
    found = export("tieba")
    post, first = "tieba:post:9100000001", "tieba:comment:150000000001"
    later = at("2019-06-09 17:00") - TIME
    assert {id_: facts(one) for id_, one in found.items()} == {
        post: (-22, (None, 2, None), "广东", ""),
        first: (later, (None, 1, None), "上海", post),
        "tieba:comment:150000000002": (later, (None, 1, None), "上海", first),
    }
    assert_thread(found, "tieba", post)
    assert (found[post].text, found[first].text) == ("怎么办[泪]", "太离谱了\n真的")


def test_weibo(export):
    found = export("weibo")
    assert {id_: facts(one) for id_, one in found.items()} == {
        MID: (0, (1_000_000, 2, 3), "广东", ""),
        WEIBO_FIRST: (60, (5, 1, None), "上海", MID),
        WEIBO_SECOND: (120, (5, 1, None), "上海", WEIBO_FIRST),
    }
    assert_thread(found, "weibo", MID)
    assert found[MID].author == "小禾"


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    return documents_in(tmp_path_factory.mktemp("all"), TABLES, "db")


def test_equal_ids_of_two_platforms_or_two_kinds_are_two_documents(everything):
    assert len(everything) == sum(map(len, TABLES.values()))
    assert sum(id_.endswith(":200000001") for id_ in everything) == 3


def test_topics_are_hashtags_and_no_mark_is_a_word(everything, tmp_path):
    analyzer = Analyzer(load_scorer(Settings().analysis.emotion.scorer, tmp_path))
    analyses = dict(zip(everything, analyzer.read(list(everything.values())), strict=True))
    said = "\n".join(one.title_cut + one.body_cut for one in analyses.values())
    marks = ("话题", "笑哭", "捂脸", "doge", "叹气", "纪念", "泪", "回复", "小禾", "3x", "img", "[")
    assert [mark for mark in marks if mark in said] == []
    assert analyses[f"douyin:post:{AWEME}"].hashtags == ["电池召回", "新能源", "售后"]
    assert analyses[f"xiaohongshu:post:{NOTE}"].hashtags == ["电池召回", "你好,夏天"]
    assert {one.kind for one in analyses.values()} == {"personal"}


def test_respelling_twice_changes_nothing():
    texts = [cell for rows in TABLES.values() for row in rows for cell in row.values()]
    texts += ["#甲#乙 #丙，#丁#", "#甲[话题]#正文", "# #", "C# 入门"]
    for platform in platforms():
        for text in map(platform.respelt, map(str, texts)):
            assert platform.respelt(text) == text


@pytest.mark.parametrize("spell", [as_csv, as_lines])
def test_printed_documents_come_back_as_they_were(everything, save, spell):
    path = save(spell([document_row(one, BEIJING) for one in everything.values()]))
    assert read(path) == ([replace(one, fetched_at=0) for one in everything.values()], [])


def test_a_platforms_clock_is_beijings_in_any_project(tmp_path):
    path, _ = write_export(tmp_path, tables_of("tieba"))
    (page,) = ImportFile(path).pages()
    assert parse(page, ZoneInfo("America/New_York")) == parse(page, BEIJING)


def test_other_versions_of_the_collector_give_the_same_ids(everything, tmp_path):
    def early(row):
        later = ("parent_comment_id", "like_count", "pictures", "sex", "sign", "source_keyword")
        return {name: cell for name, cell in row.items() if name not in later}

    def anonymous(row):
        personal = ("user_id", "user_link", "ip_location", "avatar", "sex", "sign")
        return {name: cell for name, cell in row.items() if name not in personal} | {
            "creator_hash": "h1"
        }

    for version in (early, anonymous):
        tables = {name: list(map(version, rows)) for name, rows in TABLES.items()}
        found = documents_in(tmp_path, tables)
        assert found.keys() == everything.keys()
    assert all(one.author.endswith("h1") for one in found.values())


def test_a_tie_between_platforms_needs_the_flag(save):
    (row,) = TABLES["kuaishou_video_comment"]
    path = save(as_csv([row | {"create_time": TIME}]))
    with pytest.raises(InputError, match=r"bilibili comments or kuaishou comments.*--platform"):
        read(path)
    assert read(path, platform="快手")[0][0].id == "kuaishou:comment:200000001"


def test_a_rounded_id_is_rejected_and_map_can_leave_a_column_out(save):
    first, second = TABLES["douyin_aweme_comment"]
    path = save(as_csv([first | {"comment_id": "7.3E+18"}, second]))
    (found,), rejections = read(path, columns={"region": ""})
    assert rejections == [("line 2", "id rounded by a spreadsheet")]
    assert (found.platform, found.region) == ("douyin", "")


def test_any_file_can_name_a_platform_and_its_ids(save):
    rows = [
        {
            "platform": name,
            "id": id_,
            "parent_id": parent,
            "root_id": root,
            "posted_at": TIME,
            "text": "好",
        }
        for name, id_, parent, root in (
            ("抖音", 7, "", ""),
            ("douyin", 8, 7, ""),
            ("DY", 9, 8, 7),
            ("WeChat", 7, "", ""),
            ("iPhone", MID, "", ""),
            ("bilibili", MID, "", ""),
        )
    ]
    documents, _ = read(save(as_csv(rows)))
    assert [(one.id, one.parent_id) for one in documents] == [
        ("douyin:post:7", ""),
        ("douyin:comment:8", "douyin:post:7"),
        ("douyin:comment:9", "douyin:comment:8"),
        ("wechat:post:7", ""),
        (MID, ""),
        (f"bilibili:post:{MID}", ""),
    ]
    assert parse(imported(rows), BEIJING).documents == documents


def test_row_numbers_are_not_a_platforms_ids(save):
    path = save(as_csv([{"id": 1, "平台": "抖音", "时间": TIME, "内容": "好"}]))
    (found,), _ = read(path)
    assert (found.id[:4], found.platform) == ("row-", "douyin")


def plain(id_, text, **cells):
    return {"id": id_, "平台": "抖音", "时间": TIME + len(text), "内容": text} | cells


@pytest.mark.parametrize(
    "rows",
    [
        [plain("1.0", "好")],
        [plain(1, "好", root_id=AWEME, parent_id=0)],
        [plain(AWEME, "好"), plain(AWEME, "不好")],
        [*(plain(n, "好", 平台="微博") for n in range(1, 1001)), plain(1001, "好")],
    ],
    ids=["as floats", "under posts", "shared", "after the first rows"],
)
def test_ids_that_are_not_a_rows_own_replace_no_other_row(save, rows):
    path = save(as_csv(rows))
    ids = {one.id for one in read(path)[0]}
    assert (len(ids), {id_[:4] for id_ in ids}) == (len(rows), {"row-"})
    assert "douyin" in ImportFile(path).platforms  # so that its former ids are looked for


def test_comments_may_carry_their_posts_id(save):
    post = f"douyin:post:{AWEME}"
    (found,), _ = read(save(as_csv([plain(AWEME, "好")])), comments=True)
    assert (found.id[:4], found.root_id) == ("row-", post)
    (found,), _ = read(save(as_csv([plain(10**9, "好", post_id=AWEME)])), comments=True)
    assert (found.id, found.root_id) == (f"douyin:comment:{10**9}", post)


def test_a_weibo_comment_from_a_phone_is_under_its_post(save):
    (found,), _ = read(save(as_csv([plain(WEIBO_FIRST, "好", 平台="iPhone", root_id=MID)])))
    assert (found.id, found.parent_id, found.root_id) == (WEIBO_FIRST, MID, MID)


def test_long_ids_that_were_saved_rounded_are_pointed_out(save):
    (row,) = TABLES["douyin_aweme"]
    for step, is_rounded in ((10**4, True), (1, False)):
        rows = [row | {"aweme_id": 73 * 10**17 + n * step} for n in range(6)]
        assert ("Every id ends in 0" in ImportFile(save(as_csv(rows))).notes[-1]) == is_rounded


def test_a_key_with_no_name_is_no_kind(tmp_path):
    tables = {"douyin_aweme": [{"": 7} | TABLES["douyin_aweme"][0]]}
    assert list(documents_in(tmp_path, tables)) == [f"douyin:post:{AWEME}"]


def test_a_word_linked_to_a_search_is_no_topic(tmp_path):
    row = TABLES["xhs_note_comment"][0] | {"content": "这个#充电宝[搜索高亮]#真难用"}
    (found,) = documents_in(tmp_path, {"xhs_note_comment": [row]}).values()
    assert found.text == "这个充电宝真难用"


def test_the_collectors_link_names_a_note_to_erase(tmp_path):
    (found,) = documents_in(tmp_path, {"xhs_note": TABLES["xhs_note"]}).values()
    link = TABLES["xhs_note"][0]["note_url"]
    assert found.url in spellings_of(link)
    assert found.url not in spellings_of(f"{link}&comment_id={FIRST}")


def test_a_page_of_the_first_release_keeps_its_ids():
    row = {"id": "7000000", "time": TIME, "text": "好"}
    columns = {"id": "id", "posted_at": "time", "text": "text"}
    old, plain = (
        replace(imported([one]), columns=columns) for one in (row | {"platform": "douyin"}, row)
    )
    assert parse(old, BEIJING) == parse(plain, BEIJING)


def test_a_database_is_found_unzipped_and_read_while_it_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr("producers.importing.databases._ROWS_A_QUERY", 1)
    monkeypatch.setattr("producers.importing.files.CHUNK_ROWS", 1)
    rows = [TABLES["douyin_aweme_comment"][0] | {"comment_id": 10**7 + n} for n in range(4)]
    (path,) = write_export(tmp_path, {"douyin_aweme_comment": rows}, "db")
    (zipped := tmp_path / "copy.db.gz").write_bytes(gzip.compress(path.read_bytes()))
    (tmp_path / "Thumbs.db").write_bytes(b"\xd0\xcf\x11\xe0")
    assert files_under(tmp_path) == ([zipped, path], {".db": 1})
    assert read(zipped) == read(path)
    pages = ImportFile(path).pages()
    next(pages)
    with closing(sqlite3.connect(path, timeout=0)) as database, database:
        database.execute(
            "UPDATE douyin_aweme_comment SET content = CAST(x'ff' AS TEXT) WHERE id = 4"
        )
    assert read(path)[1] == [("douyin_aweme_comment row 4", "not in the file's encoding")]
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="cut short or damaged"):
        read(path)
