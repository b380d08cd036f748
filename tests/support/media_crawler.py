"""Invented rows with the columns and the types that MediaCrawler's source gives."""

import json
import sqlite3
from contextlib import closing

from producers.importing.files import ImportFile
from schemas.messages.codec import encode
from tests.support.samples import MID, MID_TIME, at
from tests.support.saving import as_csv, as_lines, read, workbook

TIME = at(MID_TIME)
FETCHED = TIME + 86_400
SECRET = "SECRET"  # in every cell that must not leave the file
FORMS = ("csv", "json", "jsonl", "xlsx", "db")

_MS, _FETCHED_MS = TIME * 1000 + 123, FETCHED * 1000 + 456
NOTE, FIRST, SECOND = (f"65e00000000000000100{n}" for n in ("abcd", "c001", "c002"))
AWEME = "7300000000000000123"
WEIBO_FIRST, WEIBO_SECOND = (str(int(MID) + (seconds << 22)) for seconds in (60, 120))


def _row(names, *cells):
    """The columns after the last cell given are secret."""
    names = names.split()
    cells += (SECRET,) * (len(names) - len(cells))
    return dict(zip(names, cells, strict=True)) | {"last_modify_ts": _FETCHED_MS}


def _two(first, **second):
    return [first, first | second]


_TIEBA = "tieba_name tieba_link user_nickname user_avatar"
_THREAD = "https://tieba.baidu.com/p/9100000001"

# By the name of the database's table.
TABLES = {
    "xhs_note": [
        _row(
            "note_id type title desc time last_update_time user_id liked_count collected_count "
            "comment_count share_count ip_location note_url video_url nickname avatar image_list "
            "tag_list source_keyword xsec_token",
            *(NOTE, "normal", "电池鼓包了", "售后不理人[笑哭R] #电池召回[话题]##你好，夏天[话题]#"),
            *(_MS, _MS + 9000, "u1", "1.2万", "10+", "10万+", "3", "广东"),
            f"https://www.xiaohongshu.com/explore/{NOTE}?xsec_token={SECRET}&xsec_source=pc_search",
        )
    ],
    "xhs_note_comment": _two(
        _row(
            "comment_id create_time ip_location note_id content user_id sub_comment_count "
            "parent_comment_id like_count nickname avatar pictures",
            *(FIRST, _MS + 60_000, "上海", NOTE, "太离谱了", "u2", "1", 0, "1千+"),
        ),
        comment_id=SECOND,
        parent_comment_id=FIRST,
        ip_location=None,
        create_time=_MS + 120_000,
    ),
    "douyin_aweme": [
        _row(
            "aweme_id aweme_type title desc create_time user_id liked_count collected_count "
            "comment_count share_count ip_location aweme_url sec_uid short_user_id user_unique_id "
            "user_signature nickname avatar cover_url video_download_url source_keyword",
            *(AWEME, "0", *["电池鼓包了[捂脸]#电池召回#新能源 #售后 没人管"] * 2, TIME, "u1"),
            *("120", "8", "2", "None", "广东", f"https://www.douyin.com/video/{AWEME}"),
        )
    ],
    "douyin_aweme_comment": _two(
        _row(
            "comment_id create_time ip_location aweme_id content user_id sub_comment_count "
            "like_count parent_comment_id sec_uid user_signature nickname avatar pictures",
            *("7300000000000000201", TIME + 60, "上海", AWEME, "太离谱了", "u2", "1", 5, "0"),
        ),
        comment_id="7300000000000000202",
        parent_comment_id="7300000000000000201",
        create_time=TIME + 120,
    ),
    "kuaishou_video": [
        _row(
            "video_id video_type title desc create_time user_id liked_count viewd_count video_url "
            "nickname avatar video_cover_url video_play_url source_keyword",
            *(
                "3xabc",
                "1",
                *["电池鼓包了 #电池召回 @小禾(O3xdef9)"] * 2,
                _MS,
                "u1",
                "120",
                "3.4万",
            ),
            "https://www.kuaishou.com/short-video/3xabc",
        )
    ],
    "kuaishou_video_comment": [
        _row(
            "comment_id create_time video_id content user_id sub_comment_count nickname avatar",
            *("200000001", _MS + 61_000, "3xabc", "太离谱了", "u2", "1"),
        )
    ],
    "bilibili_video": [
        _row(
            "video_id video_type title desc create_time user_id liked_count disliked_count "
            "video_play_count video_favorite_count video_share_count video_coin_count "
            "video_danmaku video_comment video_url nickname avatar video_cover_url source_keyword",
            *("200000001", "video", "电池鼓包了", "-", TIME, "11", "120", "0", "900", "8", "3"),
            *("4", "5", "2", "https://www.bilibili.com/video/av200000001"),
        )
    ],
    "bilibili_video_comment": _two(
        _row(
            "comment_id parent_comment_id create_time video_id content user_id sub_comment_count "
            "like_count nickname sex sign avatar",
            *("200000001", "0", TIME + 60, "200000001", "太离谱了[doge]", "12", "1", 5),
        ),
        comment_id="200000002",
        parent_comment_id="200000001",
        create_time=TIME + 120,
        content="回复 @小禾 :是啊[某某八周年生日纪念表情包_叹气]",
    ),
    "bilibili_up_dynamic": [
        _row(
            "dynamic_id user_id text type pub_ts total_comments total_forwards total_liked "
            "user_name",
            *("900000000000000001", "11", "#电池召回# 进展", "WORD", TIME + 5, 2, 3, 4),
        )
    ],
    "zhihu_content": [
        _row(
            "content_id content_type content_text content_url question_id title desc created_time "
            "updated_time voteup_count comment_count user_id source_keyword user_link "
            "user_nickname user_avatar user_url_token",
            *(
                "3000000001",
                kind,
                text,
                link,
                "77",
                "如何看待电池召回？",
                "摘要",
                TIME,
                TIME + 9,
                120,
                2,
                "u1",
            ),
        )
        for kind, text, link in (
            ("answer", "早该如此[捂脸]", "https://www.zhihu.com/question/77/answer/3000000001"),
            ("zvideo", "", f"https://video.example/1?auth_key={SECRET}"),
        )
    ],
    "zhihu_comment": _two(
        _row(
            "comment_id parent_comment_id content publish_time ip_location sub_comment_count "
            "like_count dislike_count content_id content_type user_id user_link user_nickname "
            "user_avatar",
            *(
                "10000000001",
                "0",
                "太离谱了",
                TIME + 60,
                "IP 属地上海",
                1,
                5,
                0,
                "3000000001",
                "answer",
                "u2",
            ),
        ),
        comment_id="10000000002",
        parent_comment_id="10000000001",
        publish_time=TIME + 120,
    ),
    "tieba_note": [
        _row(
            "note_id title desc note_url publish_time user_link total_replay_num "
            f"total_replay_page ip_location {_TIEBA} source_keyword",
            *(
                "9100000001",
                "电池鼓包了",
                "怎么办#(泪)",
                f"{_THREAD}?pid=1&cid=0#1",
                MID_TIME[:16],
                "u1",
                2,
                1,
                "广东",
            ),
        )
    ],
    "tieba_comment": _two(
        _row(
            "comment_id parent_comment_id content user_link publish_time ip_location "
            f"sub_comment_count note_id note_url {_TIEBA}",
            *("150000000001", "", '太离谱了<img class="BDE_Smiley" src="x.png"><br>真的', "u2"),
            *("2019-06-09 17:00", "上海", 1, "9100000001", _THREAD),
        ),
        comment_id="150000000002",
        parent_comment_id="150000000001",
        content="回复 小禾 :是啊",
    ),
    "weibo_note": [
        _row(
            "note_id content create_time create_date_time liked_count comments_count shared_count "
            "note_url ip_location nickname user_id gender profile_url avatar source_keyword",
            *(MID, "#电池召回# 终于", TIME + 8 * 3600, f"{MID_TIME}+08:00", "100万+", "2", "3"),
            *(f"https://m.weibo.cn/detail/{MID}", "广东", "小禾"),
        )
    ],
    "weibo_note_comment": _two(
        _row(
            "comment_id create_time create_date_time note_id content sub_comment_count "
            "comment_like_count ip_location parent_comment_id nickname user_id gender profile_url "
            "avatar",
            *(
                WEIBO_FIRST,
                TIME + 8 * 3600,
                f"{MID_TIME}+08:00",
                MID,
                "太离谱了",
                "1",
                "5",
                "上海",
                WEIBO_FIRST,
                "阿青",
            ),
        ),
        comment_id=WEIBO_SECOND,
    ),
}


def tables_of(prefix):
    return {name: rows for name, rows in TABLES.items() if name.startswith(prefix)}


def write_export(folder, tables, form="jsonl"):
    """Returns the files. Only a database's tables are named for their platform."""
    folder.mkdir(exist_ok=True)
    if form == "db":
        _write_database(path := folder / "sqlite_tables.db", tables)
        return [path]
    if form == "xlsx":
        sheets = {
            f"Sheet{number}": [rows[0], *(row.values() for row in rows)]
            for number, rows in enumerate(tables.values())
        }
        (path := folder / "search.xlsx").write_bytes(workbook(**sheets))
        return [path]
    spell = {
        "csv": lambda rows: "\ufeff" + as_csv(rows),
        "json": lambda rows: json.dumps(rows, ensure_ascii=False, indent=4),
        "jsonl": as_lines,
    }[form]
    paths = [folder / f"search_{number}.{form}" for number in range(len(tables))]
    for path, rows in zip(paths, tables.values(), strict=True):
        path.write_text(spell(rows), "utf-8")
    return paths


def _write_database(path, tables):
    with closing(sqlite3.connect(path)) as database, database:
        for name, rows in (TABLES | tables).items():
            columns = ", ".join(f'"{column}"' for column in rows[0])
            database.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, {columns}, add_ts)")
            insert = f"INSERT INTO {name} ({columns}) VALUES ({', '.join('?' * len(rows[0]))})"
            database.executemany(insert, [list(row.values()) for row in tables.get(name, ())])


def documents_in(folder, tables, form="jsonl", **choices):
    """By id. No row may be rejected, and no secret be sent."""
    found = {}
    for path in write_export(folder, tables, form):
        documents, rejections = read(path, **choices)
        assert rejections == []
        assert choices or all(
            SECRET.encode() not in encode(page) for page in ImportFile(path).pages()
        )
        found |= {document.id: document for document in documents}
    return found
