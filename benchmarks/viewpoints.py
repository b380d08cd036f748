"""`python -m benchmarks.viewpoints POSTS`: the figures of docs/viewpoints.md."""

import csv
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import click
from xxhash import xxh3_64_intdigest

from benchmarks.posts import Row, posted_at, read_posts
from moodtide.demo.world import World
from schemas.settings.vocabulary import Vocabulary
from streams.emotion.scoring.loading import builtin_scorer
from streams.enrich.analyzer import Analyzer
from streams.events.viewpoints.finding import Document, Opinion, opinion_of
from streams.text.batch import CutText
from streams.text.words import segmenter_for

# Model-labelled: whether a post says what a label says. Labels are hashed.
JUDGEMENTS = Path(__file__).parent / "labels" / "viewpoints.tsv"
HELD_OUT_DAYS = (12, 13, 16, 19)  # of August. The others' posts made the vectors and the weights
FEWEST_POSTS = 50  # of a topic
DRAWN = 100
_DEMO_NOW = 1_790_000_000


class _Post(NamedTuple):
    text: str
    title: str = ""
    quoted: str = ""
    article: bool = False


def documents_of(rows: Sequence[Row]) -> list[Document]:
    """As the store would give them, in the order of the rows."""
    analyses = Analyzer(builtin_scorer()).read([_Post(row["text"]) for row in rows])
    return [
        Document(
            key=(0, row["id"]),
            text=row["text"],
            url="",
            news=one.kind == "news",
            shares=one.score.shares or () if one.score else (),
            cut=CutText(one.title_cut, one.body_cut, one.hashtags, _lot(row["author"]), False),
        )
        for row, one in zip(rows, analyses, strict=True)
        if one.language == "zh" and (one.score or one.kind == "news")
    ]


def incident() -> list[Row]:
    """The demo's posts on the phone, from its last day."""
    rows = [
        {"id": str(post.mid), "text": post.text, "author": post.uid}
        for post in World(_DEMO_NOW).posts
        if post.mentions("南柯") and post.posted_at > _DEMO_NOW - 24 * 3600
    ]
    return _drawn(rows)


def held_out_topics(posts: Sequence[Row]) -> dict[str, list[Row]]:
    """Each hot topic's posts of the held-out days, where it has enough of them."""
    topics = defaultdict(list)
    for post in _drawn(posts):
        for topic in post["found_under"] if posted_at(post).day in HELD_OUT_DAYS else ():
            topics[topic].append(post)
    return {topic: rows for topic, rows in sorted(topics.items()) if len(rows) >= FEWEST_POSTS}


def _drawn(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: _lot(row["id"]))


def _lot(value: object) -> int:
    return xxh3_64_intdigest(str(value).encode())


def _timed(rows: Sequence[Row]) -> tuple[Opinion, float]:
    documents, started = documents_of(rows), time.process_time()
    return opinion_of(documents, segmenter_for(Vocabulary())), time.process_time() - started


@click.command()
@click.argument("posts", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--sheet", is_flag=True, help="Print the drawn posts that are not judged yet.")
@click.option("--seed", default=1, show_default=True, help="Of the draw.")
def main(posts: Path, sheet: bool, seed: int) -> None:
    """POSTS is gzipped JSON Lines: id, posted_at, author, text and found_under."""
    rows = read_posts(posts)
    found = {topic: _timed(own)[0] for topic, own in held_out_topics(rows).items()}
    counts = Counter(len(opinion.viewpoints) for opinion in found.values())
    print(f"{len(found)} topics, of {median(one.voices for one in found.values()):.0f} voices")
    print("Topics by their number of viewpoints:", dict(sorted(counts.items())))
    low, middle, high = quantiles(len(one.left_over) / one.voices for one in found.values())
    print(f"Left over: {middle:.0%}, and {low:.0%} to {high:.0%} in the middle half")

    placed = [
        (topic, viewpoint.label, id_)
        for topic, opinion in found.items()
        for viewpoint in opinion.viewpoints
        for _, id_ in viewpoint.posts
    ]
    drawn = sorted(placed, key=lambda one: _lot((seed, one[0], one[2])))[:DRAWN]
    with JUDGEMENTS.open(encoding="utf-8") as file:
        fits = {
            (row["label"], row["id"]): row["fits"] == "yes"
            for row in csv.DictReader(file, delimiter="\t")
        }
    judged = [fits[key] for _, label, id_ in drawn if (key := (f"{_lot(label):016x}", id_)) in fits]
    print(f"Of {len(drawn)} posts drawn, {len(judged)} are judged, and {sum(judged)} of them fit")
    texts = {row["id"]: " ".join(row["text"].split()) for row in rows}
    for topic, label, id_ in drawn if sheet else ():
        if (key := (f"{_lot(label):016x}", id_)) not in fits:
            print(*key, topic, label, texts[id_], sep="\t")

    opinion, seconds = _timed(_drawn(rows)[:1500])
    print(f"{opinion.voices:,} voices on all subjects: {seconds:.2f} s of CPU")
    for viewpoint in _timed(incident())[0].viewpoints:
        print("Demo:", len(viewpoint.posts), viewpoint.label, "(asks)" * viewpoint.asks)


if __name__ == "__main__":
    main()
