"""The invented project that is frozen: its settings, its posts and the site that it crawls."""

import json
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from tests.support.commands import eventually
from tests.support.loopback import serving
from tests.support.samples import cards, post

PROJECTS = Path(__file__).with_name("projects")
MODEL = "adapted.model"
# The frontier knows a page by its address, so the site must come back on the same port.
PORT = 28617
URL = f"http://127.0.0.1:{PORT}"

SETTINGS = f"""
[kafka]
partitions = 2

[emotion]
scorer = "{MODEL}"

[words]
dictionary_files = ["words.txt"]

[[watches]]
name = "图书馆"
any = ["图书馆"]
none = ["抽奖"]

[[watches]]
name = "开心"
within = "图书馆"
any = ["开心"]
whole_words = true

[[watches]]
name = "phone"
any = ["手机"]

[[sources]]
type = "site"
name = "daily"
start_urls = ["{URL}/list/1"]
pause_seconds = 0
rule = {{ article_pattern = "/article/", title = "h1", date = "time", author = "b", body = "p" }}

[[sources]]
type = "weibo_timeline"
name = "account"
uid = 1
base_url = "{URL}"
permitted = true
pause_seconds = 0
max_pages = 1
"""

WORDS = "青禾书屋\n"

FEELINGS = {
    "joy": "太开心了",
    "anger": "气死我了",
    "sadness": "难过得想哭",
    "fear": "好害怕",
    "surprise": "竟然是这样",
    "neutral": "九点开门",
}
LABELLED = [
    {"text": f"{place}{words}", "label": emotion}
    for emotion, words in FEELINGS.items()
    for place in ("", "公园", "食堂", "地铁", "商场")
]
POSTS = [
    {
        "id": number,
        "posted_at": f"2025-03-0{1 + number // 12} {8 + number % 12}:15",
        "author": f"读者{number % 5}",
        "text": ("图书馆" if number % 3 else "青禾书屋")
        + FEELINGS["joy" if number < 12 else "anger"],
        "likes": number,
    }
    for number in range(24)
]
UNREADABLE_POST = {"id": 99, "posted_at": "某天", "text": "一条死信"}
# Each ends before the second article, so that the answers hold when that has been crawled too.
QUESTIONS = [
    f"{question} --to 2025-03-06"
    for question in (
        "posts --limit 2000",
        "posts --search 青禾书屋",
        "trend --every 1d",
        "trend --watch 开心",
        "trend --watch phone --every 5m",
        "turns",
        "hot --from 2025-03-05",
        "hot --hashtags --from 2025-03-05",
        "stories --from 2025-03-05",
    )
] + ["hot --rising --from 2025-03-04 --to 2025-03-05"]


@contextmanager
def site_with(articles):
    """Serves a list of that many articles, a month apart, and a timeline of one post."""
    numbers = range(articles, 0, -1)
    pages = {
        "/list/1": "".join(f'<a href="/article/{n}">新闻</a>' for n in numbers),
        "/api/container/getIndex": json.dumps(cards(post())),
    } | {
        f"/article/{n}": (
            f"<h1>新闻</h1><time>2025-0{2 + n}-01 09:10</time><b>日报</b><p>图书馆第{n}期</p>"
        )
        for n in numbers
    }

    def answer(path):
        return pages.get(path.partition("?")[0], (404, {}, ""))

    def listen():
        with suppress(OSError):  # another run of the tests may have the port for a while
            return stack.enter_context(serving(answer, PORT))

    with ExitStack() as stack:
        yield eventually(listen)


def migration_digests(checkout):
    return {
        f"{file.parent.name}/{file.name}": sha256(file.read_text("utf-8").encode()).hexdigest()
        for file in checkout.glob("schemas/migrations/*/*.sql")
    }
