"""The posts of a run, and the ways by which their copies arrive."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count, islice
from pathlib import Path
from random import Random

from moodtide.demo.world import World
from producers.sources.weibo.ids import time_of

TIMELINES = 6
SHIFT_DAYS = 8
FILE_ROWS = 400
_MIDS_A_DAY = 86_400 << 22
_INVENTED_UNTIL = 1_750_000_000


@dataclass(frozen=True, order=True)
class Post:
    mid: int
    author: str
    text: str
    likes: int = 0
    cut: bool = False

    def row(self) -> dict[str, object]:
        """The post as an imported file has it."""
        return {
            "id": str(self.mid),
            "posted_at": datetime.fromtimestamp(time_of(self.mid) or 0, UTC).isoformat(),
            "author": self.author,
            "text": self.text,
            "likes": self.likes,
        }


@dataclass(frozen=True)
class Corpus:
    ids: frozenset[str]
    timelines: list[list[Post]]  # each oldest first, and each from another stretch of time
    files: list[list[Post]]  # in no order of time


def read_posts(path: Path) -> list[Post]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [Post(int(row["id"]), row["author"], row["text"]) for row in map(json.loads, lines)]


def invented_posts() -> list[Post]:
    return [Post(post.mid, post.author, post.text) for post in World(_INVENTED_UNTIL).posts]


def multiplied(posts: Sequence[Post], documents: int) -> list[Post]:
    """The newest `documents` of the posts and their copies, each copy further back in time."""
    newest_first = sorted((post for post in posts if time_of(post.mid)), reverse=True)
    shifted = (
        replace(post, mid=post.mid - copy * SHIFT_DAYS * _MIDS_A_DAY)
        for copy in count()
        for post in newest_first
    )
    return sorted({post.mid: post for post in islice(shifted, documents)}.values())


def deal(posts: Sequence[Post], seed: int, file_rows: int = FILE_ROWS) -> Corpus:
    """Which copy of a post must win never depends on when it is fetched."""
    random = Random(seed)
    timelines: list[list[Post]] = [[] for _ in range(TIMELINES)]
    imported: list[Post] = []
    for place, bare in enumerate(posts):
        post, home = replace(bare, likes=random.randrange(1, 500)), place * TIMELINES // len(posts)
        lot = random.random()
        (imported if lot < 0.2 else timelines[home]).append(post)
        if lot > 0.95:  # an older wording, which may be in other watches, with an older count
            imported.append(replace(post, text=random.choice(posts).text, likes=0))
        elif lot > 0.9:
            timelines[home - 1].append(replace(post, text=post.text[:20], cut=True))
    files = [imported[first : first + file_rows] for first in range(0, len(imported), file_rows)]
    random.shuffle(files)
    return Corpus(frozenset(str(post.mid) for post in posts), list(map(sorted, timelines)), files)
