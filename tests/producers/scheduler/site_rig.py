"""A site in a dictionary, crawled by the real scheduler and parsers under the rig's clock."""

from zlib import crc32

from producers.crawler.fetcher import Response
from producers.crawler.findings import examine
from schemas.settings.sources.sites import SiteRule
from tests.producers.scheduler.rig import BASE, START, Rig, site
from tests.support.samples import BEIJING

RULE = SiteRule(title="h1", date="time", author="b", body="p")


def page(*links, **labels):
    """Links by path; a number is an article."""
    paths = (f"/a/{link}.html" if isinstance(link, int) else link for link in links)
    anchors = [*((path, "") for path in paths), *((path, word) for word, path in labels.items())]
    return "<body>" + "".join(f'<li><a href="{path}">{word}</a></li>' for path, word in anchors)


def story(text="正文", declares=""):
    link = declares and f'<link rel="canonical" href="{declares}">'
    return f"<head>{link}</head><h1>题</h1><time>2026-08-19 09:30</time><b>报</b><p>{text}</p>"


class Visitor:
    """`pages` gives a body or a status, by path. Unless it says otherwise, /a/… is an article."""

    def __init__(self, database, pages, starts=("/",), watches=(), **settings):
        self.pages = pages
        self._database, self._watches = database, watches
        self.settings = {
            "start_urls": tuple(BASE + start for start in starts),
            "poll_seconds": 60,
            "rule": RULE,
        } | settings
        self.documents = []
        self.log = []
        self.unchanged = []  # the paths of this poll's 304s
        self.rig = None
        self.restart()

    def restart(self, **changes):
        self.settings |= changes
        now = self.rig.now if self.rig else START
        self.rig = Rig(self._database, site(**self.settings), now=now, watches=self._watches)

    def poll(self, wait=240):
        """The paths of one poll, in order."""
        asked, self.unchanged = [], []
        tasks = self.rig.step(wait)
        while tasks or self.rig.source.state == "crawling":
            for task in tasks:
                path = task.url.removeprefix(BASE)
                asked += [path] * (task.layout != "robots")
                self.rig.report(task, self._answer(task, path))
            tasks = self.rig.step(0.01 if tasks else 1)
            assert len(asked) < 5000, "it is trapped"
        return asked

    @property
    def is_whole(self):
        return all(gap.ends_at is not None for gap in self.rig.gaps)

    def _answer(self, task, path):
        body = self.pages(path) if callable(self.pages) else self.pages.get(path)
        body = body or (story() if path.startswith("/a/") else 404)
        if isinstance(body, int):
            response = Response(body, {}, b"")
        elif isinstance(body, Response):
            response = body
        else:
            raw = body.encode() if isinstance(body, str) else body
            tag = f'"{crc32(raw)}"'
            response = Response(200, {"etag": tag}, raw)
            if task.validators.etag == tag:
                response = Response(304, {}, b"")
                self.unchanged.append(path)
        finding, logged = examine(task, response, self.rig.now, BEIJING)
        self.log += [logged] if logged else []
        self.documents += [sighting.id.removeprefix(BASE) for sighting in finding.sightings]
        return finding


def articles(paths):
    return [int(path[3:].partition(".")[0]) for path in paths if path.startswith("/a/")]
