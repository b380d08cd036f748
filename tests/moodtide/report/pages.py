"""Invented facts, and a reader for the page that they make."""

from dataclasses import replace

import numpy as np
from lxml import html
from msgspec import structs

from moodtide.queries.claims.moods import mood_of
from moodtide.queries.claims.periods import Frame
from moodtide.queries.digest.rows import Digest, Doubts, Period
from moodtide.report.outline import outline
from moodtide.report.page import render
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.scoring.scorer import Score
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import TOTALS, totals_of
from streams.watches.selection import Selection
from tests.support.invented import DAY, HOUR, START, ZONE

TODAY = START + DAY  # 2 March 2025
FRAME = Frame.of(TODAY, TODAY + DAY, None, 0, ZONE)
ELEMENTS = {
    *("html", "head", "meta", "title", "style", "body", "main", "header", "footer", "section"),
    *("article", "figure", "h1", "h2", "h3", "h4", "p", "div", "span", "b", "i", "strong", "small"),
    *("blockquote", "mark", "a", "table", "tr", "th", "td", "ul", "li"),
    *("svg", "pattern", "rect", "path", "line", "circle", "text"),
}


def mood(posts, polarity=-0.4, speakers=None, **shares):
    """Of posts that all have these scores. With no shares, the scorer knows only polarity."""
    scores = tuple(round(shares.get(emotion, 0) * SCALE) for emotion in EMOTIONS)
    (one,) = totals_of(
        [Score(None, scores if shares else None, round(polarity * SCALE))], UNCORRECTED
    )
    return mood_of(posts * one, speakers or posts, Estimator())


def period(posts, span=FRAME.span, **more):
    made = Period(span, mood(posts, anger=0.4, neutral=0.6), mood(0), posts, {"file": posts})
    return replace(made, **more)


def totals(by_hour, polarity=-0.4):
    """Of people's posts, with polarity alone."""
    rows = {}
    for hour, posts in by_hour.items():
        sums = {"documents": posts, "scored": posts, "polarity_sum": posts * polarity * SCALE}
        rows[TODAY + hour * HOUR] = np.array([sums.get(name, 0) for name in TOTALS], np.int64)
    return {"all": rows, "personal": rows, "news": {}}


def facts(now=100, before=50, **more):
    periods = period(now), period(before, FRAME.before)
    made = Digest(
        selection=Selection(),
        watch=None,
        model="model",
        estimator=Estimator(),
        frame=FRAME,
        now=periods[0],
        before=periods[1],
        doubts=Doubts(),
        totals=totals({9: now}),
    )
    return structs.replace(made, **more)


class Page:
    def __init__(self, source):
        self.source = source
        self.tree = html.fromstring(source)

    @classmethod
    def of(cls, facts, language="en"):
        return cls(render(outline(facts, language, TODAY + DAY)))

    def __getitem__(self, section):
        return " ".join(self.tree.get_element_by_id(section).text_content().split())

    def __contains__(self, section):
        return self.tree.get_element_by_id(section, None) is not None

    def assert_inert(self):
        """It runs nothing and loads nothing, and its links go to the web."""
        assert {element.tag for element in self.tree.iter()} <= ELEMENTS
        names = {name for element in self.tree.iter() for name in element.attrib}
        assert not [name for name in names if name.startswith("on") or name in ("src", "style")]
        assert all(link.startswith(("http://", "https://")) for link in self.tree.xpath("//@href"))
        (policy,) = self.tree.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
        assert policy.startswith("default-src 'none';")
        assert "script" not in policy
