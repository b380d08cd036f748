"""The invented world: texts and their times, as a pure function of when its history ends."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count
from random import Random

from moodtide.demo.grammar import compose
from moodtide.demo.story import Story, Strand, load_story

BRAND_UID = 1
UTC_OFFSET = 8 * 3600  # Asia/Shanghai

_SEED = 2049
_ACCOUNTS = 9000
_MID_EPOCH = 515_483_463  # a mid's bits above the lowest 22 are the seconds since then
_LIVE_ARTICLE_SHARE = 1 / 50

_Moment = tuple[int, Strand]


@dataclass(frozen=True, slots=True)
class Post:
    mid: int
    posted_at: int
    uid: int
    text: str
    quoted: "Post | None"
    likes: int
    comments: int
    reposts: int

    @property
    def author(self) -> str:
        return "子虚科技（虚构）" if self.uid == BRAND_UID else f"练习账号{self.uid:04}"

    def mentions(self, query: str) -> bool:
        return query in self.text or (self.quoted is not None and query in self.quoted.text)


@dataclass(frozen=True, slots=True)
class Article:
    number: int
    posted_at: int
    title: str
    paragraphs: tuple[str, ...]


class World:
    """What has been published so far, oldest first. It starts as the history up to `now`."""

    def __init__(self, now: int) -> None:
        self.posts: list[Post] = []
        self.articles: list[Article] = []
        self._story = load_story()
        # By whether a strand is an aside. Benchmarks rely on the other strands' texts and ids.
        self._rngs = {False: Random(_SEED), True: Random(_SEED + 1)}
        self._serials = {False: count(), True: count(1 << 21)}
        self._latest: dict[str, Post] = {}
        self._moments = chain(
            _history(self._story, now, self._rngs), _sequel(self._story, now, self._rngs[False])
        )
        self._next = next(self._moments)
        self.advance(now)

    def advance(self, time: int) -> None:
        """Publishes what is due by `time`. The result is the same in any number of steps."""
        while self._next[0] <= time:
            self._publish(*self._next)
            self._next = next(self._moments)

    def _publish(self, time: int, strand: Strand) -> None:
        rng = self._rngs[strand.aside]
        text = compose(f"{{{strand.slot}}}", self._story.slots, rng).strip()
        if strand.article:
            title, *paragraphs = text.splitlines()
            self.articles.append(Article(len(self.articles) + 1, time, title, tuple(paragraphs)))
            return
        # Most posts reach a few people, and a few reach thousands.
        reach = (rng.paretovariate(0.9) - 1) * 3 + (400 if strand.official else 0)
        post = Post(
            mid=(time - _MID_EPOCH) << 22 | next(self._serials[strand.aside]) % (1 << 22),
            posted_at=time,
            uid=BRAND_UID if strand.official else rng.randint(BRAND_UID + 1, _ACCOUNTS),
            text=text,
            quoted=self._latest[strand.quotes] if strand.quotes else None,
            likes=int(reach),
            comments=int(reach * rng.random() / 2),
            reposts=int(reach * rng.random() / 4),
        )
        self.posts.append(post)
        self._latest[strand.slot] = post


def _history(story: Story, now: int, rngs: Mapping[bool, Random]) -> list[_Moment]:
    moments = [
        (now + round(hour * 3600), strand)
        for strand in story.strands
        for hour in chain(strand.at, _arrivals(strand, story.rhythm, now, rngs[strand.aside]))
    ]
    return sorted(moments, key=lambda moment: (moment[0], moment[1].aside))


def _arrivals(strand: Strand, rhythm: tuple[float, ...], now: int, rng: Random) -> Iterator[float]:
    """A Poisson process of changing rate: draws at the highest rate, and keeps a share."""
    if not strand.per_hour:
        return
    highest = max(rate for _, rate in strand.per_hour) * max(1, *rhythm)
    hour, end = strand.per_hour[0][0], strand.per_hour[-1][0]
    while (hour := hour + rng.expovariate(highest)) <= end:
        activity = rhythm[int((now + UTC_OFFSET) / 3600 + hour) % 24]
        if rng.random() * highest < strand.rate(hour) * (1 + strand.sway * (activity - 1)):
            yield hour


def _sequel(story: Story, now: int, rng: Random) -> Iterator[_Moment]:
    """Goes on in the mix that the history ends with, but fast enough to watch."""
    posts = [strand for strand in story.strands if not (strand.article or strand.aside)]
    articles = [strand for strand in story.strands if strand.article]
    time = now
    while True:
        time += rng.randint(1, 2)
        strands = articles if rng.random() < _LIVE_ARTICLE_SHARE else posts
        yield time, rng.choices(strands, [strand.rate(0) for strand in strands])[0]
