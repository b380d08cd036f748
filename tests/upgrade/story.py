"""The invented project that is frozen: its settings, its posts and the site that it crawls."""

import json
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from tests.support.samples import cards, post

PROJECTS = Path(__file__).with_name("projects")

SETTINGS = """
[kafka]
partitions = 2

[emotion]
scorer = "small.model"

[[watches]]
name = "图书馆"
any = ["图书馆"]
none = ["抽奖"]

[[watches]]
name = "开心"
within = "图书馆"
any = ["开心"]
whole_words = true

[[sources]]
type = "site"
name = "daily"
start_urls = ["{url}/list/1"]
pause_seconds = 0
rule = {{ article_pattern = "/article/", title = "h1", date = "time", author = "b", body = "p" }}

[[sources]]
type = "weibo_timeline"
name = "account"
uid = 1
base_url = "{url}"
permitted = true
pause_seconds = 0
max_pages = 1
"""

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
        "text": ("图书馆" if number % 3 else "体育馆")
        + FEELINGS["joy" if number < 12 else "anger"],
        "likes": number,
    }
    for number in range(24)
]
UNREADABLE_POST = {"id": 99, "posted_at": "某天", "text": "一条死信"}


def site_with(article):
    """Answers for a list of one article, and for a timeline of one post."""
    pages = {
        "/list/1": f'<a href="/article/{article}">新闻</a>',
        f"/article/{article}": (
            f"<h1>新闻</h1><time>2025-03-01 09:10</time><b>日报</b><p>图书馆第{article}期</p>"
        ),
        "/api/container/getIndex": json.dumps(cards(post())),
    }
    return lambda path: pages.get(path.partition("?")[0], (404, {}, ""))


def migration_digests():
    return {
        f"{scope.name}/{file.name}": sha256(file.read_text("utf-8").encode()).hexdigest()
        for scope in files("schemas").joinpath("migrations").iterdir()
        for file in scope.iterdir()
    }
