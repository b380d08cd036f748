"""`python -m benchmarks.events`: the figures of the detection part of docs/events.md.

It runs the workers' own detector on documents in memory, so that it needs no service.
"""

import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from zoneinfo import ZoneInfo

import click
import numpy as np
import xxhash

from benchmarks.posts import Row, posted_at, read_posts
from schemas.matcher import Matcher
from schemas.settings.vocabulary import Vocabulary
from schemas.settings.watches import ALL, Watch
from streams.core.grid import SECONDS, Grid, Key
from streams.core.labels import EMOTIONS, MOOD
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.scoring.loading import builtin_scorer
from streams.enrich.analyzer import Analyzer
from streams.events.bursts.chains import events_from
from streams.events.bursts.days import Day, Stream
from streams.events.bursts.detector import Detector
from streams.events.bursts.event import Event
from streams.events.bursts.index import Index, Posts
from streams.events.bursts.parts import Part
from streams.events.bursts.shifts import Shift, spans_of
from streams.events.bursts.summing import Teller
from streams.events.telling.documents import Document
from streams.text.batch import CutText
from streams.text.words import segmenter_for

ZONE = ZoneInfo("Asia/Shanghai")
DAYS = Grid("1d", ZONE)
HOUR, DAY = SECONDS["1h"], SECONDS["1d"]
VOICES, FAST_SECONDS = 15, 3 * HOUR
HELD_APART = 2  # the last days of the posts
WATCHES = tuple(
    Watch(name=f"w{n}", any=(word,)) for n, word in enumerate(("中国", "孩子", "电影", "咖啡"))
)
# Posts in each hour of the day, against one another.
RHYTHM = (5, 3, 2, 1, 1, 1, 2, 4, 6, 8, 9, 9, 10, 9, 8, 8, 8, 9, 9, 10, 11, 12, 12, 9)

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Post(NamedTuple):
    document: Document
    emotion: str
    watches: Sequence[str]
    source: str

    def at(self, time: int, suffix: str = "") -> "Post":
        moved = self.document._replace(posted_at=time, id=self.document.id + suffix)
        return self._replace(document=moved)


def analyzed(rows: Sequence[Row], watches: Sequence[Watch] = ()) -> list[Post]:
    """A row with a title is an article."""
    analyzer, matcher, posts = Analyzer(builtin_scorer()), Matcher(watches), []
    for first in range(0, len(rows), 2000):
        some = rows[first : first + 2000]
        texts = [
            SimpleNamespace(
                title=row.get("title", ""), text=row["text"], quoted="", article="title" in row
            )
            for row in some
        ]
        for row, text, read in zip(some, texts, analyzer.read(texts), strict=True):
            author = xxhash.xxh3_64_intdigest(row["author"].encode()) if "author" in row else 0
            cut = CutText(read.title_cut, read.body_cut, read.hashtags, author, text.article)
            time, is_news = int(posted_at(row).timestamp()), read.kind == "news"
            document = Document(row["id"], time, text.title, text.text[:400], cut, 0, is_news)
            emotion = (read.score and read.score.emotion) or ""
            matched = matcher.match(read.folded, read.kind)
            posts.append(Post(document, emotion, matched, row.get("source", "")))
    return posts


def events_in(posts: Iterable[Post], watch: str = ALL) -> list[Event]:
    days: dict[int, list[Post]] = defaultdict(list)
    for post in sorted(posts, key=lambda post: post.document.key):
        days[DAYS.number(post.document.posted_at)].append(post)
    segmenter = segmenter_for(Vocabulary())
    detector = Detector(Teller(watch, segmenter, UNCORRECTED), watch == ALL)
    parts: list[Part] = []
    for number, collected in days.items():
        own = [post for post in collected if watch in (ALL, *post.watches)]
        others = {
            (one.cut.author or one.id, one.posted_at // HOUR): one.posted_at
            for one, _, watches, _ in reversed(collected)
            if watch not in (ALL, *watches)
        }
        stream = Stream(
            np.array(sorted(others.values()), np.int64),
            {post.source: post.document.posted_at for post in reversed(collected)},
            len(days.get(number - 1, ())),
            collected[-1].document.posted_at,
        )
        times = np.array([post.document.posted_at for post in own], np.int64)
        shifts = []
        for span in spans_of(DAYS.span(number), times):
            some = own[slice(*times.searchsorted(span))]
            shifts.append(Shift(span[0], len(some), partial(_day, some, stream.during(span))))
        parts += (part for *_, found in detector.detect(number, shifts) for part in found)
    return events_from(parts)


def _day(posts: Sequence[Post], stream: Stream) -> Day:
    selected = Posts(
        [post.document for post in posts],
        [post.emotion for post in posts],
        [[post.source] for post in posts],
        np.zeros((len(posts), len(MOOD) + len(EMOTIONS)), np.int64),
    )
    return Day.of(Index.of(selected, segmenter_for(Vocabulary())), stream)


class Delay(NamedTuple):
    """How a topic fared, from the time of its 15th voice."""

    time: int
    is_fast: bool
    seconds: int | None  # None if no event had half of its posts
    is_own: bool  # whether the topic was also half of that event by then


def delays(rows: Sequence[Row], events: Sequence[Event]) -> Iterator[Delay]:
    """A topic's event has half of the posts from the first of the 15 to an hour after the last."""
    owners = {id_: event for event in events for _, id_ in event.documents}
    topics: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
    for row in rows:
        for topic in row["found_under"]:
            topics[topic].append((int(posted_at(row).timestamp()), row["id"], row["author"]))
    for posts in map(sorted, topics.values()):
        heard = sorted({author: time for time, _, author in reversed(posts)}.values())
        if not (runs := list(zip(heard, heard[VOICES - 1 :], strict=False))):
            continue
        first, last = next((run for run in runs if run[1] - run[0] <= FAST_SECONDS), runs[0])
        judged = [id_ for time, id_, _ in posts if first <= time <= last + HOUR]
        held = Counter(owners[id_].id for id_ in judged if id_ in owners).most_common(1)
        seconds, is_own = None, False
        if held and 2 * held[0][1] >= len(judged):
            event = next(event for event in events if event.id == held[0][0])
            seconds = event.detected_at - last
            is_own = 2 * held[0][1] >= sum(time <= last + HOUR for time, _ in event.documents)
        yield Delay(last, last - first <= FAST_SECONDS, seconds, is_own)


def shuffled(posts: Sequence[Post], seed: int) -> list[Post]:
    times = [post.document.posted_at for post in posts]
    random.Random(seed).shuffle(times)
    return list(map(Post.at, posts, times))


def poisson(posts: Sequence[Post], a_day: int, days: int, seed: int) -> list[Post]:
    """Posts drawn at random, at the times of a Poisson process with a daily rhythm."""
    chance = np.random.default_rng(seed)
    start = DAYS.start(DAYS.number(posts[0].document.posted_at))
    sizes = chance.poisson(np.tile(RHYTHM, days) * a_day / sum(RHYTHM))
    times = (
        start + HOUR * np.arange(len(sizes)).repeat(sizes) + chance.integers(HOUR, size=sizes.sum())
    )
    drawn = chance.integers(len(posts), size=len(times))
    return [posts[at].at(int(times[n]), f"-{n}") for n, at in enumerate(drawn.tolist())]


def known_news(events: Sequence[Event], known: Path) -> dict[date, Event | None]:
    """Finds, for each, an event with an article of that day, whose headline or words name it."""
    with known.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = {}
    for row in rows:
        day = date.fromisoformat(row["date"])
        named = (
            event
            for event in events
            if day.toordinal() >= DAYS.number(event.detected_at)
            and any(DAYS.number(time) == day.toordinal() for time, _ in event.documents)
            and re.search(row["terms_regex"], " ".join([event.headline, *event.words]))
        )
        found[day] = next(named, None)
    return found


def line_of(event: Event) -> str:
    detected = datetime.fromtimestamp(event.detected_at, ZONE)
    return f"{detected:%Y-%m-%d %H:%M} {len(event.documents):4} documents  {event.headline}"


def _print_delays(name: str, found: Sequence[Delay]) -> None:
    minutes = [one.seconds / 60 for one in found if one.seconds is not None]
    timely = [one for one in found if one.seconds is not None and one.seconds <= HOUR]
    own = [one.seconds / 60 for one in found if one.seconds is not None and one.is_own]
    print(
        f"{name}: {len(found)} topics, {len(minutes) / len(found):.1%} found, "
        f"{len(timely) / len(found):.1%} within an hour. {len(own)} led their events, "
        f"with delays of {np.percentile(own, [10, 50, 90]).round()} minutes at 10, 50 and 90%"
    )


def _print_false_events(name: str, streams: Iterable[Sequence[Post]]) -> None:
    false: Counter[str] = Counter()
    days = 0
    for posts in streams:
        days += len({DAYS.number(post.document.posted_at) for post in posts})
        for watch in (ALL, *(watch.name for watch in WATCHES)):
            false[watch] += len(events_in(posts, watch))
    print(f"{name}: in {days} days, false events by watch: {list(false.values())}")


def _print_sample(events: Sequence[Event], texts: Mapping[Key, str], since: int, seed: int) -> None:
    """Under each are the events with two of its first words, from which it may have been split."""
    chance, late = random.Random(seed), [event for event in events if event.detected_at >= since]
    for event in sorted(chance.sample(late, 50), key=lambda event: event.detected_at):
        print(line_of(event), "|", *event.words)
        for other in events:
            if other is not event and len({*other.words} & {*event.words[:5]}) > 1:
                print("   ~", line_of(other))
        for key in chance.sample(event.documents, min(5, len(event.documents))):
            print("    ", " ".join(texts[key].split())[:60])


@click.command()
@click.option("--posts", type=_FILE, help="Gzipped JSON Lines, with topics as `found_under`.")
@click.option("--sample", type=int, help="Print 50 events of the last days, drawn with this seed.")
@click.option("--noise", type=_FILE, multiple=True, help="Posts to make eventless streams of.")
@click.option("--thin", type=_FILE, help="Posts whose events are all listed.")
@click.option("--news", type=(_FILE, _FILE), help="Articles, and a TSV of date and terms_regex.")
def main(
    posts: Path | None,
    sample: int | None,
    noise: tuple[Path, ...],
    thin: Path | None,
    news: tuple[Path, Path] | None,
) -> None:
    if posts:
        read = analyzed(rows := read_posts(posts))
        events = events_in(read)
        found = list(delays(rows, events))
        last_days = DAYS.start(DAYS.number(max(one.time for one in found)) + 1 - HELD_APART)
        print(f"{len(events)} events")
        for name, is_fast in (("Fast", True), ("Slower", False)):
            some = [one for one in found if one.is_fast == is_fast]
            _print_delays(f"{name}, tuning days", [one for one in some if one.time < last_days])
            _print_delays(f"{name}, last days", [one for one in some if one.time >= last_days])
        if sample is not None:
            texts = {one.document.key: one.document.text for one in read}
            _print_sample(events, texts, last_days, sample)
    for path in noise:
        read = analyzed(read_posts(path), WATCHES)
        _print_false_events(f"{path.name}, shuffled", (shuffled(read, seed) for seed in range(4)))
        for a_day in (100, 2000):
            _print_false_events(f"{path.name}, {a_day} a day", [poisson(read, a_day, 60, a_day)])
    if thin:
        print(*map(line_of, events_in(analyzed(read_posts(thin)))), sep="\n")
    if news:
        events = events_in(read := analyzed(read_posts(news[0])))
        for day, event in known_news(events, news[1]).items():
            print(day, line_of(event) if event else "missed")
        print(f"{len(events)} events, and {len(events_in(shuffled(read, 0)))} with times shuffled")


if __name__ == "__main__":
    main()
