"""Makes any number of posts from a few real days, so that no text and no topic comes twice.

A made post keeps a real one's time of day and shape. Its clauses come from other posts, half of
them about the same topic. Each round of the real days has hashtags, names and authors of its own.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import count, islice

import rjieba

from benchmarks.posts import Row, moved, posted_at, reposted

_HASHTAG = re.compile("#[^#\n]{1,60}#")
_CLAUSE = re.compile("[^，。！？；\n]*[，。！？；\n]?")
_NAMES = ("nr", "nrt", "nrfg", "nz", "nt")  # jieba's tags for people, brands and organisations
_FRESH_AUTHORS = 0.7  # the others are heard in every round


class Corpus:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = sorted(rows, key=posted_at, reverse=True)
        self._shapes = [_shape(row["text"]) for row in self._rows]
        self._clauses = [clause for _, clauses in self._shapes for clause in clauses]
        self._about: dict[str, list[str]] = defaultdict(list)
        for hashtags, clauses in self._shapes:
            self._about[hashtags[0] if hashtags else ""] += clauses
        uses = Counter(tag for hashtags, _ in self._shapes for tag in hashtags)
        tagged = (pair for tag, n in uses.items() if n >= 5 for pair in rjieba.tag(tag))
        self._names = sorted({word for word, part in tagged if part in _NAMES and len(word) > 1})
        self._name = re.compile("|".join(map(re.escape, self._names[::-1])) or "(?!)")

    def history(self, size: int) -> list[Row]:
        """The real posts after as many made ones, at the real pace. The oldest comes first."""
        days = posted_at(self._rows[0]).date() - posted_at(self._rows[-1]).date() + timedelta(1)
        rows = (moved(row, -turn * days) for turn in count() for row in self._round(turn))
        return list(islice(rows, size))[::-1]

    def flood(self, size: int, start: datetime, length: timedelta) -> list[Row]:
        """Made posts at an even pace, the oldest first."""
        rows = islice((row for turn in count(1) for row in self._round(-turn)), size)
        step = length / size
        return [
            reposted(row, (start + number * step).replace(microsecond=0), number)
            for number, row in enumerate(rows)
        ]

    def _round(self, turn: int) -> Iterator[Row]:
        if not turn:
            yield from self._rows
            return
        chance = random.Random(turn)
        letters = "".join(self._names)
        names = {name: "".join(chance.choices(letters, k=len(name))) for name in self._names}
        topics: dict[str, str] = defaultdict(lambda: "".join(chance.choices(letters, k=2)))
        for row, (hashtags, clauses) in zip(self._rows, self._shapes, strict=True):
            pools = self._about[hashtags[0] if hashtags else ""], self._clauses
            said = "".join(chance.choice(chance.choice(pools)) for _ in clauses)
            text = "".join(f"#{topics[tag]}{tag[1:]}" for tag in hashtags) + said
            author = (
                f"{row['author']}-{turn}" if chance.random() < _FRESH_AUTHORS else row["author"]
            )
            yield {
                "id": row["id"],
                "posted_at": row["posted_at"],
                "author": author,
                "text": self._name.sub(lambda found: names[found[0]], text),
            }


def _shape(text: str) -> tuple[list[str], list[str]]:
    return _HASHTAG.findall(text), list(filter(None, _CLAUSE.findall(_HASHTAG.sub("", text))))
