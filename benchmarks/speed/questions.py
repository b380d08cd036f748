"""What the `history` part asks: every query, and many different phrases."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import rjieba

from benchmarks.posts import Row, posted_at
from moodtide.queries import catalog

WATCHES = {
    "phones": ("手机", "iPhone", "小米", "华为"),
    "qixi": ("七夕",),
    "food": ("白菜", "甲醛", "食品安全"),
}
PHRASES = 20  # of each sort
_POSTS_READ = 10_000
# Each episode is explained as it is printed.
_NEEDED = {"lead": "phones", "compare": "phones all", "episodes": "--limit 1"}
_ASKED_APART = ("event", "suggest", "today", "word")
_WITH_AND_WITHOUT_A_RANGE = ("posts --order salience", "trend --watch phones")
_OTHERS = (
    *("trend --limit 48", "trend WEEK --source SOURCE", "turns --limit 5", "hot --rising"),
    *("hot --hashtags", "hot --source SOURCE", "hot --match 手机", "status", "report -o OUT.html"),
    *("report --watch phones -o OUT.html", "export WEEK -o OUT.jsonl"),
    *("today", "suggest WEEK --match 小米"),
)


class Question(NamedTuple):
    name: str
    commands: list[list[str]]  # one, or the same with many phrases


def questions(rows: Sequence[Row], event: str, source: str, scratch: Path) -> Iterator[Question]:
    """WEEK stands for the last seven days."""
    week = f"--from={max(map(posted_at, rows)).date() - timedelta(6)}"
    meanings = {"WEEK": week, "ID": event, "SOURCE": source}

    def typed(command: str, phrase: str = "") -> list[str]:
        words = ((meanings | {"PHRASE": phrase}).get(word, word) for word in command.split())
        return [str(scratch / word) if word.startswith("OUT.") else word for word in words]

    words, sorts = _phrases(rows)
    for when in ("", " WEEK"):
        for sort, phrases in sorts.items():
            commands = [typed(f"posts{when} --search PHRASE", phrase) for phrase in phrases]
            yield Question(f"search{when}: {sort}", commands)
    for command in ("word PHRASE", "trend WEEK --match PHRASE"):
        yield Question(command, [typed(command, word) for word in words])
    plain = (f"{n} {_NEEDED.get(n, '')}" for n in catalog.names() if n not in _ASKED_APART)
    both = (
        f"{one.strip()}{when}"
        for one in (*plain, *_WITH_AND_WITHOUT_A_RANGE)
        for when in (" WEEK", "")
    )
    yield from (Question(command, [typed(command)]) for command in (*both, "event ID", *_OTHERS))


def _phrases(rows: Sequence[Row]) -> tuple[list[str], dict[str, list[str]]]:
    """Words from the commonest to the rarest, and what is searched for by its sort."""
    chance = random.Random(0)
    texts = [row["text"] for row in chance.sample(rows, min(len(rows), _POSTS_READ))]
    words = _ranked(Counter(w for text in texts for w in set(rjieba.cut(text)) if len(w) > 1))
    signs = _ranked(Counter("".join(texts)))
    unseen = sorted(set(map(chr, range(0x9F00, 0x9FA6))).difference(signs))
    common = words[: 10 * PHRASES]
    absent = ("".join(chance.sample(common, 2 + number % 2)) for number in range(10 * PHRASES))
    sorts = {
        "common": chance.sample(common, PHRASES),
        "rare": chance.sample(words[-len(words) // 4 :], PHRASES),
        # Made of common words, which an index of pairs of characters serves worst.
        "absent": [one for one in absent if not any(one in text for text in texts)][:PHRASES],
        "one character": _spread(signs, PHRASES - 4) + unseen[:4],
    }
    mixed = _spread(words, PHRASES)
    for phrases in (mixed, sorts["one character"]):
        chance.shuffle(phrases)  # time may run out before the last
    return mixed, sorts


def _ranked(uses: Counter[str]) -> list[str]:
    chinese = (one for one in uses if all("\u4e00" <= sign <= "\u9fff" for sign in one))
    return sorted(chinese, key=lambda one: (-uses[one], one))


def _spread(ranked: Sequence[str], number: int) -> list[str]:
    """Evenly over the logarithm of the rank."""
    return [
        ranked[place + round((len(ranked) - number) ** (place / (number - 1))) - 1]
        for place in range(number)
    ]
