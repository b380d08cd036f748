"""A whole import, beside jieba with SnowNLP on the same posts."""

import logging
import random
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import jieba
from snownlp import SnowNLP

from benchmarks.posts import moodtide, read_posts, timed, write_posts
from benchmarks.speed.meter import Meter


def measure_import(posts: Path, scratch: Path, repeats: int, sample: int) -> None:
    """The three take turns, in case the machine's speed drifts. One post shows the start-up."""
    rows = read_posts(posts)
    one_post = write_posts(scratch / "one.jsonl", rows[:1])
    texts = random.Random(0).sample([row["text"] for row in rows], min(sample, len(rows)))
    jieba.setLogLevel(logging.WARNING)
    jieba.initialize()
    baseline, wholes, startups = 0.0, [], []
    for turn in range(repeats):
        baseline += _baseline(texts[turn::repeats])
        startups.append(timed_import(scratch / f"one-{turn}", one_post))
        with Meter() as meter:
            wholes.append(timed_import(scratch / f"whole-{turn}", posts))

    whole, startup, theirs = median(wholes), median(startups), len(texts) / baseline
    each = ", ".join(f"{seconds:.1f}" for seconds in wholes)
    print(f"{len(rows):,} posts, start to exit: {whole:.1f} s ({each}); one post: {startup:.1f} s")
    print(f"jieba with SnowNLP, on {len(texts):,} of them: {theirs:.1f} a second")
    for name, seconds in ("without start-up", whole - startup), ("with it", whole):
        ours = len(rows) / seconds
        print(f"{name}: {ours:,.0f} a second, {ours / theirs:.0f} times as fast")
    cpu = ", ".join(f"{role} {seconds:.1f}" for role, seconds in meter.cpu().items())
    print(f"the last one's CPU seconds: {cpu}; {meter.memory()}")


def timed_import(folder: Path, file: Path) -> float:
    return timed(moodtide(folder, "import", file))


def _baseline(texts: Sequence[str]) -> float:
    started = time.perf_counter()
    for text in filter(None, texts):  # SnowNLP fails on an empty text
        jieba.lcut(text)
        _ = SnowNLP(text).sentiments
    return time.perf_counter() - started
