"""A Weibo of invented posts, whose answers go through the real parsers. There is no network."""

import json
from datetime import datetime
from urllib.parse import parse_qsl, urlsplit

from producers.crawler.fetcher import Response
from producers.crawler.findings import examine
from producers.sources.parsing import parse
from schemas.formats.mids import read_mid
from schemas.messages.crawl import Finding, Outcome
from tests.producers.scheduler.rig import BASE, Rig
from tests.support.samples import BEIJING, cards, post
from tests.support.weibo_samples import NO_RESULT, search_card, search_page

PAGE, LAST_PAGE = 5, 50
NOTHING = {"ok": 0, "msg": "这里还没有内容", "data": {"cards": []}}


def source(kind, **settings):
    usual = {"name": "tea", "base_url": BASE, "permitted": True, "pause_seconds": 0}
    return kind(**usual | settings)


class PretendWeibo:
    def __init__(self, database):
        self.database = database
        self.posts, self.pinned, self.topics = [], [], []
        self.responses = {}  # by kind and the id of what they answer
        self.intercept = lambda url: None  # may give another answer: a body, or a status
        self.collected = {}  # documents by id, merged as the store merges them
        self._serial = 0

    def add(self, *times, to=None, kind="comments", **fields):
        listed = self.responses.setdefault((kind, to), []) if to else self.posts
        for time in times:
            self._serial += 1
            mid = str((int(time) - 515_483_463) << 22 | self._serial)
            listed.append({"id": mid, "text": "喝茶", "user": {"screen_name": "小禾"}} | fields)
        listed.sort(key=lambda item: -int(item["id"]))
        return mid

    @property
    def missing(self):
        lists = (self.posts, *self.responses.values())
        return {item["id"] for items in lists for item in items} - self.collected.keys()

    def poll(self, source, now, limit=5000):
        """By a new scheduler, as after a restart. Returns what it asked for."""
        self.rig = rig = Rig(self.database, source, now=now, once=True)
        self.tasks = []
        while not rig.crawl.is_idle and len(self.tasks) < limit:
            for task in rig.step() or rig.step(1):
                self.tasks.append(task)
                rig.report(task, self._finding(task))
        for task in rig.step():  # which stores the strategy's memory
            rig.report(task, Finding(Outcome.RETURNED))
        return [task.url.removeprefix(BASE) for task in self.tasks]

    @property
    def gaps(self):
        return sorted((gap.starts_at, gap.ends_at or 0, gap.reason) for gap in self.rig.gaps)

    def _finding(self, task):
        answer = self.intercept(task.url) or self._answer(task.url)
        status, body = (answer, "") if isinstance(answer, int) else (200, answer)
        body = body if isinstance(body, str) else json.dumps(body)
        finding, page = examine(task, Response(status, {}, body.encode()), self.rig.now, BEIJING)
        for document in parse(page, BEIJING).documents if page else ():
            if document.whole or document.id not in self.collected:
                self.collected[document.id] = document
        return finding

    def _answer(self, url):
        path, query = urlsplit(url).path, dict(parse_qsl(urlsplit(url).query))
        page, name = int(query.get("page", 1)), path.rpartition("/")[2]
        if name in ("weibo", "realtime"):
            return self._search_page(query, page)
        if name.endswith(".json"):
            return self._open_platform(name, query)
        if name in ("extend", "longtext"):
            return {"ok": 1, "data": {"longTextContent": f"{read_mid(query['id'])}的全文"}}
        if name == "hotSearch":
            return {"ok": 1, "data": {"realtime": [{"word": topic} for topic in self.topics]}}
        if name == "getIndex":
            return self._cards(query, page)
        if name == "mymblog":
            shown, cursor = self._from(self.posts, query.get("since_id"))
            return {"ok": 1, "data": {"list": shown, "since_id": cursor or ""}}
        if path.endswith("statuses/show"):
            found = [self._counted(post) for post in self.posts if post["id"] == query["id"]]
            return {"ok": 1, "data": found[0]} if found else {"ok": 0, "msg": "该微博不存在"}
        return self._responses(path, query, page)

    def _responses(self, path, query, page):
        kind = "reposts" if "repost" in path else "comments"
        listed = self.responses.get((kind, query.get("cid") or query["id"]), [])
        if path.startswith("/api/") or kind == "reposts":
            if kind == "comments":  # with the replies among them
                replies = [self.responses.get((kind, item["id"]), []) for item in listed]
                listed = sorted(sum(replies, listed), key=lambda item: -int(item["id"]))
                listed = [item | {"comments_count": None} for item in listed]
            shown, last = self._page(listed, page), -(-len(listed) // PAGE)
            return {"ok": 1, "data": shown if "ajax" in path else {"data": shown, "max": last}}
        by_heat = listed if "ajax" in path else listed[::-1]
        shown, cursor = self._from(by_heat, query.get("max_id"))
        data = {"data": shown, "max_id": cursor or 0}
        return {"ok": 1, "data": data} if path.endswith("hotflow") else {"ok": 1, **data}

    def _cards(self, query, page):
        container = query["containerid"]
        if container.startswith("106003"):
            group = [{"desc": topic} for topic in self.topics]
            return {"ok": 1, "data": {"cards": [{"card_type": 11, "card_group": group}]}}
        if container.startswith("107603"):
            shown, cursor = self._from(self.posts, query.get("since_id"))
            return cards(*([] if "since_id" in query else self.pinned), *shown, since_id=cursor)
        if container.endswith("q=微博"):
            return cards(post())
        shown = self._page(self._matching(dict(parse_qsl(container))["q"]), page)
        return cards(*shown) if shown else NOTHING

    def _search_page(self, query, page):
        found = self._matching(query["q"])
        if query["q"] == "微博":
            return search_page(search_card())
        if scope := query.get("timescope"):
            start, end = (
                datetime.strptime(hour, "%Y-%m-%d-%H").replace(tzinfo=BEIJING).timestamp()
                for hour in scope.split(":")[1:]
            )
            found = [post for post in found if start <= (int(post["id"]) >> 22) + 515_483_463 < end]
        pages = min(-(-len(found) // PAGE), LAST_PAGE)
        shown = [
            search_card(post["id"], post["text"], comments=post["comments_count"])
            for post in self._page(found, page)
        ]
        return search_page(*shown, pages=pages, has_next=page < pages) if shown else NO_RESULT

    def _open_platform(self, name, query):
        key = {"show.json": "comments", "biz.json": "reposts"}.get(name, "statuses")
        listed = self.posts if key == "statuses" else self.responses.get((key, query["id"]), [])
        rest = [item for item in listed if int(item["id"]) <= int(query.get("max_id", 2**63))]
        return {key: self._page(rest, 1), "next_cursor": int(len(rest) > PAGE)}

    def _matching(self, word):
        return [post for post in self.posts if word in post["text"]]

    def _page(self, items, page):
        return [self._counted(item) for item in items[(page - 1) * PAGE : page * PAGE]]

    def _from(self, items, cursor):
        ids = [item["id"] for item in items]
        start = ids.index(cursor) if cursor in ids else 0
        return self._page(items[start:], 1), next(iter(ids[start + PAGE :]), None)

    def _counted(self, item):
        comments, reposts = (
            self.responses.get((kind, item["id"]), []) for kind in ("comments", "reposts")
        )
        replies = sum(len(self.responses.get(("comments", one["id"]), [])) for one in comments)
        return {"comments_count": len(comments) + replies, "reposts_count": len(reposts)} | item
