"""The site holds only texts and times. The real parser, scorer and series must find the turn."""

import json
from collections import defaultdict
from functools import cache
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from moodtide.demo import weibo
from moodtide.demo.world import World
from producers.sources.parsing import parse
from schemas.matcher import Matcher
from schemas.messages.pages import FetchedPage
from schemas.settings.watches import Watch
from streams.core.grid import Grid
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.series.buckets import build_series
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import NO_DOCUMENTS, totals_of
from streams.enrich.analyzer import Analyzer

MIDNIGHT = 1_790_006_400  # in Asia/Shanghai
HOUR = 3600
GRID = Grid("1h", ZoneInfo("Asia/Shanghai"))
WATCHES = Watch(name="phone", any=("南柯", "子虚")), Watch(name="coffee", any=("咖啡", "拿铁"))

NIGHT, MORNING, AFTERNOON, EVENING = (MIDNIGHT + h * HOUR + 1000 for h in (3, 9, 15, 21))

pytestmark = pytest.mark.parametrize(
    "now",
    [NIGHT, AFTERNOON, *(pytest.param(now, marks=pytest.mark.long) for now in (MORNING, EVENING))],
)


def documents(now):
    posts = World(now).posts
    for number in count(1):
        answer = weibo.index(posts, "100103type=61&q=", number, None)
        page = FetchedPage(
            source="everything",
            layout="weibo",
            url="http://127.0.0.1/api/container/getIndex",
            fetched_at=now,
            body=json.dumps(answer).encode(),
        )
        if not (found := parse(page, GRID.zone).documents):
            return
        yield from found


@cache
def series(now):
    """Each watch's buckets, by their hour counted from `now`."""
    found = list(documents(now))
    scorer = load_scorer("builtin", Path())
    readings = Analyzer(scorer).read(found)
    matcher = Matcher(WATCHES)
    totals = defaultdict(dict)
    for document, reading in zip(found, readings, strict=True):
        (row,) = totals_of([reading.score], scorer.correction)
        number = GRID.number(document.posted_at)
        for watch in ["all", *matcher.match(reading.folded, reading.kind)]:
            totals[watch][number] = totals[watch].get(number, NO_DOCUMENTS) + row
    return {
        watch: {
            GRID.number(bucket.start) - GRID.number(now): bucket
            for bucket in build_series(rows, GRID, None, Estimator(scorer.correction))
        }
        for watch, rows in totals.items()
    }


def turns(now, watch):
    return [(hour, turn) for hour, bucket in series(now)[watch].items() for turn in bucket.turns]


def test_the_mood_falls_and_partly_recovers(now):
    quiet, worst, latest = (series(now)["phone"][hour].smooth.means[0] for hour in (-48, -11, 0))
    assert quiet > 0
    assert worst < -0.6
    assert worst + 0.3 < latest < quiet


def test_fear_peaks_before_anger_and_polarity_turns_with_them(now):
    hours = {(turn.series, turn.kind): hour for hour, turn in turns(now, "phone")}
    assert -19 <= hours["fear", "peak"] < hours["anger", "peak"] <= -6
    assert -16 <= hours["polarity", "trough"] <= -7


def test_chance_alone_moves_nothing_half_as_far(now):
    quiet = [(hour, turn) for hour, turn in turns(now, "phone") if hour < -20]
    by_chance = [turn for _, turn in quiet + turns(now, "coffee") if turn.series == "polarity"]
    fall = max(turn.prominence for _, turn in turns(now, "phone") if turn.series == "polarity")
    assert fall > 0.6
    assert all(turn.prominence < fall / 2 for turn in by_chance)
