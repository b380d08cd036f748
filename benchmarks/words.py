"""`python -m benchmarks.words`: the figures of docs/words.md."""

import csv
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import islice, pairwise
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

import click

from benchmarks.posts import moodtide, read_posts
from benchmarks.word_blocks import agreements
from moodtide.project import ProjectFolder, keep_to_local_services
from moodtide.queries.results import Results
from streams.core.grid import Grid, Span
from streams.events.stories import stories_of
from streams.hotwords import counter
from streams.hotwords.lists import words_of
from streams.hotwords.ranking import rising, top_words, without_pieces
from streams.hotwords.sql.batches import plan_batches, read_batches
from streams.hotwords.tally import tally
from streams.hotwords.windows import background_days
from streams.store.generations import Generation
from streams.store.spans import during
from streams.text.batch import CutText
from streams.watches.selection import Selection

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
TOP_TEN = 10
TOPICS_A_DAY, FEWEST_POSTS = 15, 15


def rising_on(generation: Generation, day: date, limit: int, days: int = 1) -> list[str]:
    found = words_of(generation, Selection(), _span(generation, day, days), limit)
    return [hot.word for hot in found.rising]


def story_figures(
    generation: Generation, day: date, topics: Mapping[str, Sequence[str]]
) -> tuple[float, float]:
    """The mean purity and coverage of a day's first ten stories, given each post's topics."""
    span = _span(generation, day)
    of_day = generation.database.rows(f"SELECT id FROM documents WHERE {during('posted_at', span)}")
    sizes = Counter(topic for (id_,) in of_day for topic in topics[id_])
    purities, coverages = [], []
    for ids in stories_of(counter.Counter(generation, Selection()), span, TOP_TEN).ids:
        ((main, held),) = Counter(topic for id_ in ids for topic in topics[id_]).most_common(1)
        purities.append(fmean(any(_akin(main, topic) for topic in topics[id_]) for id_ in ids))
        coverages.append(held / sizes[main])
    return fmean(purities), fmean(coverages)


def topic_words(
    generation: Generation, day: date, topics: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, list[str]]]:
    """The top ten, and then the rising ten, of some of a day's topics, each as its own watch."""
    span, whole = _span(generation, day), counter.Counter(generation, Selection())
    texts: dict[str, list[CutText]] = {}
    plans = plan_batches(generation.database, Selection(), [span])
    for facts, batch in read_batches(generation.database, Selection(), plans):
        for id_, text in zip(facts.ids, batch, strict=True):
            for topic in topics[id_]:
                texts.setdefault(topic, []).append(text)
    background = whole.history(background_days(span, generation.analysis.zone))
    large = sorted(topic for topic in texts if len(texts[topic]) >= FEWEST_POSTS)
    for topic in Random(1).sample(large, min(TOPICS_A_DAY, len(large))):
        counted = tally(texts[topic], whole.segmenter).counted(0)
        risen = without_pieces(rising(counted, "word", background), lambda hot: hot.word)
        for ranked in (top_words(counted), risen):
            yield topic, [hot.word for hot in islice(ranked, TOP_TEN)]


def news_figures(generation: Generation, events: Path) -> tuple[dict[date, bool], float]:
    """Whether each event is in its day's top ten, and the share of places of perennial words."""
    lists: dict[date, list[str]] = {}
    for day, word in generation.database.rows(
        "SELECT toDate(starts_at, {zone:String}), word FROM hot_words WHERE watch = 'all' "
        f"AND span = 'day' AND ranking = 'rising' AND place <= {TOP_TEN}",
        zone=generation.analysis.zone.key,
    ):
        lists.setdefault(day, []).append(word)
    with events.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        patterns = {date.fromisoformat(row["date"]): row["terms_regex"] for row in rows}
    found = {
        day: bool(re.search(pattern, " ".join(lists[day]))) for day, pattern in patterns.items()
    }
    listed = Counter(word for words in lists.values() for word in words)
    perennial = sum(days for days in listed.values() if 10 * days >= len(lists))
    return found, perennial / listed.total()


@click.command()
@click.option("--posts", type=_FILE, help="Gzipped JSON Lines, with topics as `found_under`.")
@click.option("--news", type=(_FILE, _FILE), help="Articles, and a TSV of date and terms_regex.")
def main(posts: Path | None, news: tuple[Path, Path] | None) -> None:
    keep_to_local_services()
    if posts:
        rows = read_posts(posts)
        topics = {row["id"]: row["found_under"] for row in rows}
        with _imported(posts) as generation:
            for day in sorted({date.fromisoformat(row["posted_at"][:10]) for row in rows})[1:]:
                purity, coverage = story_figures(generation, day, topics)
                print(f"{day}: the stories' purity is {purity:.0%}, their coverage {coverage:.0%}")
                print(*rising_on(generation, day, 20))
                for topic, words in topic_words(generation, day, topics):
                    print(f"  #{topic}#", *words)
            print(*agreements(generation, _span(generation, day)[1]), sep="\n")
    if news:
        with _imported(news[0]) as generation:
            found, perennial = news_figures(generation, news[1])
            for day, hit in found.items():
                print(day, "found " if hit else "missed", *rising_on(generation, day, TOP_TEN))
            print(f"{sum(found.values())} of {len(found)} events; perennial words {perennial:.1%}")


@contextmanager
def _imported(path: Path) -> Iterator[Generation]:
    with TemporaryDirectory(prefix="moodtide-benchmark-") as folder:
        subprocess.run(moodtide(Path(folder), "import", path), check=True)
        with Results.open(ProjectFolder.open(Path(folder))) as results:
            yield results.generation


def _span(generation: Generation, day: date, days: int = 1) -> Span:
    grid = Grid("1d", generation.analysis.zone)
    return grid.start(day.toordinal()), grid.start(day.toordinal() + days)


def _akin(topic: str, other: str) -> bool:
    """The same, or sharing two characters in a row."""
    pairs = ({pair for pair in pairwise(one) if " " not in pair} for one in (topic, other))
    return topic == other or bool(set.intersection(*pairs))


if __name__ == "__main__":
    main()
