"""Which column holds what, by its name, its first values, and what the user said."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from producers.importing.csv_table import CsvTable
from producers.importing.headings import COMMENTS, POSTS, by_plain_name, plain
from producers.importing.inputs import NoDataError
from producers.importing.tables import HEADER_ROWS, Fit, Grid, Table
from producers.sources.dates import without_midnight
from producers.sources.rows.pages import COUNT_KEYS, PLACE_KEYS
from producers.sources.values import MISSING, UnusableError, excerpt, read_count, read_text
from schemas.errors import InputError

_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?", re.IGNORECASE)
_NAMES_SHOWN = 40
_KNOWN = {key: [*names, *COMMENTS.get(key, ())] for key, names in POSTS.items()}
_KNOWN["id"] = [*COMMENTS["id"], *POSTS["id"]]  # or a comment would take its post's
_KNOWN["root_id"] = POSTS["root_id"]  # or a post would be under itself


def fit_of(names: list[str], chosen: Mapping[str, str]) -> Fit:
    """`chosen` is what `--map` said."""
    present = set(map(plain, names))
    keys = {key for key, known in _KNOWN.items() if present.intersection(known)}
    keys |= {key for key, column in chosen.items() if column and plain(column) in present}
    return Fit("posted_at" in keys and bool(keys & {"text", "title"}), len(keys))


def listed(names: Iterable[str]) -> str:
    shown = [name if len(name) <= 40 else f"{name[:40]}…" for name in names]
    more = f" and {len(shown) - _NAMES_SHOWN:,} more" if len(shown) > _NAMES_SHOWN else ""
    return ", ".join(shown[:_NAMES_SHOWN]) + more


def filled(sample: list[dict[str, Any]], column: str) -> list[str]:
    return [text for row in sample if (text := read_text(row.get(column))) and text not in MISSING]


def match_columns(table: Table, chosen: Mapping[str, str], label: str) -> dict[str, str]:
    """Maps our keys to the table's columns. "" means that a column of that name is not used."""
    matcher = _Matcher(table, label)
    for key, column in chosen.items():
        matcher.choose(key, column)
    for key, names in matcher.candidates().items():
        matcher.take(key, names)
    matcher.take_time_of_day()
    columns = matcher.columns
    if plain(columns.get("id", "")) in COMMENTS["id"] and columns.get("bid"):
        columns.setdefault("root_id", columns["bid"])
    if missing := _missing(columns):
        raise NoDataError(
            f"{label} has no column known as {' or '.join(missing)}. "
            + _advice(table, matcher.names, missing)
        )
    return {key: columns.get(key, "") for key in POSTS if key in columns or key in matcher.names}


def clear_columns(table: Table, chosen: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """Where `match_columns` refuses: the columns that are clear, and the keys left to choose."""
    matcher, unclear = _Matcher(table, ""), []
    for key, column in chosen.items():
        with suppress(NoDataError):
            matcher.choose(key, column)
    try:
        candidates = matcher.candidates()
    except InputError:
        candidates, unclear = {}, ["text"]  # which decides what the other names mean
    for key, names in candidates.items():
        try:
            matcher.take(key, names)
        except InputError:
            unclear.append(key)
    missing = _missing(matcher.columns) if candidates else []
    return matcher.columns, list(dict.fromkeys(missing + unclear))


def _missing(columns: Mapping[str, str]) -> list[str]:
    missing = [key for key in ("posted_at", "text") if not columns.get(key)]
    return [] if missing == ["text"] and columns.get("title") else missing


def _advice(table: Table, names: list[str], missing: list[str]) -> str:
    if not names:
        return "It has no header." if isinstance(table, Grid) else "It holds no JSON object."
    advice = "Say which is meant by " + " ".join(f"--map {key}=COLUMN" for key in missing)
    if len(names) == 1 and isinstance(table, CsvTable):
        advice = "That is one column: part the cells by a comma, tab, semicolon or |"
    elif isinstance(table, Grid) and not table.header.fit.known:
        advice += f". If those are no headings, put a header within the first {HEADER_ROWS} rows"
    return f"It has {listed(names)}. {advice}."


class _Matcher:
    def __init__(self, table: Table, label: str) -> None:
        self.names, self._sample, self._label = table.names, table.sample, label
        self.columns: dict[str, str] = {}
        self._spelled = by_plain_name(self.names)

    def choose(self, key: str, column: str) -> None:
        if column and column not in self.names:
            if plain(column) not in self._spelled:
                raise NoDataError(
                    f"{self._label} has no column {excerpt(column)}, which --map names for {key}. "
                    f"It has {listed(self.names)}."
                )
            column = self._spelled[plain(column)][0]
        self.columns[key] = column

    def candidates(self) -> dict[str, list[str]]:
        """The names to try. A comment must never take its post's id, and so replace it."""
        post, comment = (self._present(names["text"]) for names in (POSTS, COMMENTS))
        if post and comment and "text" not in self.columns:
            raise self._two_columns("text", post[0], comment[0])
        if not comment or self.columns.get("text", comment[0]) not in comment:
            return POSTS if post and comment else _KNOWN
        # Where the post's text is there too, the plain names are the post's.
        shared = (
            "posted_at",
            "author",
            "likes",
            "region",
            "fetched_at",
            "time_of_day",
            *PLACE_KEYS,
        )
        plain_names = {} if post else {key: POSTS[key] for key in shared} | {"id": ["id", "_id"]}
        return {key: [*COMMENTS.get(key, ()), *plain_names.get(key, ())] for key in POSTS}

    def take(self, key: str, names: list[str]) -> None:
        if key in self.columns:
            return
        spelled = ([c for c in self._present([name]) if self._could_hold(key, c)] for name in names)
        if not (offers := list(filter(None, spelled))):
            return
        best = next((one for one in offers if any(filled(self._sample, c) for c in one)), offers[0])
        if len(best) > 1 and key not in PLACE_KEYS:
            raise self._two_columns(key, *best[:2])
        self.columns[key] = best[0]

    def take_time_of_day(self) -> None:
        """`日期` and `时间` may each hold half of the time."""
        clocks = filter(self._holds_clocks, self._present(_KNOWN["posted_at"]))
        dates = filled(self._sample, self.columns.get("posted_at", ""))
        if not any(":" in without_midnight(date) for date in dates) and (
            column := next(clocks, None)
        ):
            self.columns.setdefault("time_of_day", column)

    def _present(self, names: Iterable[str]) -> list[str]:
        return [column for name in names for column in self._spelled.get(name, ())]

    def _could_hold(self, key: str, column: str) -> bool:
        if column in self.columns.values():
            return False
        if key == "posted_at":
            return not self._holds_clocks(column)
        if key == "region":  # `ip` may hold addresses
            return not any(re.search(r"\d[.:]\w", text) for text in filled(self._sample, column))
        if key in COUNT_KEYS:  # `评论` or `comments` may hold the comments themselves
            texts = filled(self._sample, column)
            is_list = any(isinstance(row.get(column), list) for row in self._sample)
            return not is_list and (column == key or not texts or any(map(_is_count, texts)))
        return True

    def _holds_clocks(self, column: str) -> bool:
        texts = filled(self._sample, column)
        return sum(1 for text in texts if _CLOCK.fullmatch(text)) * 2 > len(texts)

    def _two_columns(self, key: str, first: str, second: str) -> InputError:
        return InputError(
            f"{self._label} has two columns for {key}, {excerpt(first)} and {excerpt(second)}. "
            f"Say which is meant by --map {key}=COLUMN."
        )


def _is_count(text: str) -> bool:
    try:
        read_count(text, ".")
    except UnusableError:
        return text.replace(".", "").isdecimal()
    return True
