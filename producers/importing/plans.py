"""How each table of a file is to be read. Its pages carry the outcome."""

import dataclasses
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from producers.importing.columns import filled, listed, match_columns
from producers.importing.csv_table import CsvTable
from producers.importing.inputs import NoDataError
from producers.importing.lines import garbled
from producers.importing.shapes import Translation, translation_of
from producers.importing.tables import UNDECODABLE, Grid, Table
from producers.sources.dates import orders_that_fit
from producers.sources.parsed import Rejection
from producers.sources.platforms.catalogue import platforms
from producers.sources.rows.identity import WEIBO_ZONE, Row, identify, read_id
from producers.sources.rows.places import platform_in
from producers.sources.values import UnusableError, excerpt, read_text
from schemas.errors import InputError
from schemas.messages.documents import NEWS, WEIBO
from schemas.messages.pages import DateOrder, DecimalMark, Dialect

_WEIBO_MARKUP = re.compile(r"""<br />|<span class=["'](?:url-icon|surl-text)|<a +href=""")
_ANY_MARKUP = re.compile(r"</(?:p|div|span|a)>|<br ?/?>")
# One true id in ten ends in 0.
_ENOUGH_IDS = 6
_ROW_NUMBER = re.compile(r"\d{1,6}")
_DIGITS_KEPT = 15  # by a spreadsheet
_MID_DIGITS = 16
_OPENING = 20  # characters, which a cut copy shares with the whole one
_CHANCE_CLASHES = 0.02  # as between mids whose last digit is lost


@dataclass(frozen=True)
class Choices:
    """What the user settled by flags."""

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    sheet: str | None = None
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    html: bool | None = None
    comments: bool | None = None
    platform: str | None = None


@dataclass(frozen=True)
class Plan:
    table: Table
    columns: dict[str, str]
    dialect: Dialect
    plain_columns: dict[str, str]  # as their headings alone tell them
    translation: Translation | None
    platforms: frozenset[str]  # those whose own ids its rows may have
    cautions: list[str] = field(default_factory=list)  # about its first rows

    @property
    def read(self) -> dict[str, list[str]]:
        """The columns that are read for each key, the best first."""
        if self.translation:
            return self.translation.columns
        return {key: [column] for key, column in self.columns.items() if column}


class _Said(NamedTuple):
    opening: str
    origin: tuple[str, str]  # its date and its author


def plan_tables(
    tables: Sequence[Table], choices: Choices, label: str
) -> tuple[list[Plan], list[str]]:
    """The plans for the tables that hold posts, and what to tell the user about all of them."""
    plans, notes = [], []
    refusals: list[tuple[int, NoDataError]] = []
    for table in _chosen(tables, choices.sheet, label):
        if table.hidden and choices.sheet is None:
            notes.append(f"skipped {table.name}, which is hidden; --sheet reads it")
            continue
        # UTF-16 under another --encoding has a zero after each letter.
        if isinstance(table, CsvTable) and "".join(table.header.cells).count("\0") > 1:
            raise garbled(label)
        try:
            plan = _plan(table, choices, _titled(label, table))
        except NoDataError as error:
            if _is_undecodable(table):
                raise garbled(label) from None
            refusals.append((len(table.names), error))
            if table.names:
                notes.append(f"skipped {table.name}, which has {listed(table.names)}")
        else:
            plans.append(plan)
            notes += _describe(plan) + plan.cautions
        table.drop_sample()  # or those of a file's many lists would add up to all of it
    if not plans:
        hidden = NoDataError(f"{label} has only hidden sheets. Name one by --sheet.")
        raise max(refusals, key=lambda refusal: refusal[0], default=(0, hidden))[1]
    return plans, notes


def _plan(table: Table, choices: Choices, label: str) -> Plan:
    platform = platform_in(choices.platform or "")
    translation = translation_of(table, choices.columns, platform or None, label)
    try:
        plain = match_columns(table, choices.columns, label)
    except InputError:
        if not translation:
            raise
        plain = {}
    columns = translation.taken if translation else plain
    platform = translation.platform.name if translation else platform
    # Any platform may turn up in its column after the first rows.
    possible = [one.name for one in platforms()] if columns.get("platform") else []
    named = {platform, *possible, *map(platform_in, _values(table, columns, "platform"))}
    named -= {"", WEIBO, NEWS}
    dialect = replace(
        _dialect(table, columns, choices),
        platform=platform,
        numbered=bool(named and not translation and _lacks_own_ids(table, columns, platform)),
    )
    plan = Plan(table, columns, dialect, plain, translation, frozenset(named))
    return dataclasses.replace(plan, cautions=_cautions(plan, choices))


def _lacks_own_ids(table: Table, columns: dict[str, str], platform: str) -> bool:
    """If such ids were taken for a platform's, some rows would replace others."""
    ids, parents, roots = (
        [read_id(cell, None)[0] for cell in _values(table, columns, key)]
        for key in ("id", "parent_id", "root_id")
    )
    are_referred_to = any(map(_ROW_NUMBER.fullmatch, {*parents, *roots} - {"0"}))
    if ids and all(map(_ROW_NUMBER.fullmatch, ids)) and not are_referred_to:
        return True
    return _clash(
        [
            (
                (platform_in(cells.get("platform", "")) or platform, row.id, cells.get("root_id")),
                one,
            )
            for row, cells, one in _sampled(table, columns)
            if row.id
        ],
        table,
    )


def _chosen(tables: Sequence[Table], name: str | None, label: str) -> Sequence[Table]:
    names = [table.name for table in tables if table.name]
    if name is None or not names:
        return tables
    if found := [table for table in tables if table.name.casefold() == name.casefold()]:
        return found
    raise NoDataError(f"{label} has no sheet or list {excerpt(name)}. It has {listed(names)}.")


def _titled(label: str, table: Table) -> str:
    return f"{label} ({table.name})" if table.name else label


def _is_undecodable(table: Table) -> bool:
    reasons = [row.reason for row in islice(table.rows(), 5) if isinstance(row, Rejection)]
    return UNDECODABLE in reasons or "\ufffd" in "".join(table.names)


def _dialect(table: Table, columns: dict[str, str], choices: Choices) -> Dialect:
    orders = orders_that_fit(_values(table, columns, "posted_at"))
    is_markup = bool(columns.get("bid")) and _has(_WEIBO_MARKUP, table, columns)
    names = set(table.names)
    is_exported = {"posted_at", "text"} <= names and bool(names & {"whole", "polarity"})
    return Dialect(
        date_order=choices.date_order or (orders[0] if len(orders) == 1 else None),
        decimal_mark=choices.decimal_mark,
        html=is_markup if choices.html is None else choices.html,
        comments=_are_comments(table, columns) if choices.comments is None else choices.comments,
        guarded=is_exported and isinstance(table, CsvTable),
    )


def _are_comments(table: Table, columns: dict[str, str]) -> bool:
    posts: list[tuple[Hashable, _Said]] = []
    for row, _, said in _sampled(table, columns):
        with suppress(UnusableError):
            if (identity := identify(row, WEIBO_ZONE)).weibo:
                posts.append((identity.id, said))
    return _clash(posts, table)


def _sampled(table: Table, columns: dict[str, str]) -> Iterator[tuple[Row, dict[str, str], _Said]]:
    for sampled in table.sample:
        cells = {key: read_text(sampled.get(column)) for key, column in columns.items()}
        cell = cells.get
        date = f"{cell('posted_at', '')} {cell('time_of_day', '')}".strip()
        row = Row(cell("id", ""), cell("bid", ""), cell("url", ""), date, cell("text", ""), "")
        yield row, cells, _Said(row.text[:_OPENING], (date, cell("author", "")))


def _clash(rows: Sequence[tuple[Hashable, _Said]], table: Table) -> bool:
    """Whether rows that would be one document differ in their words, and in author or time too."""
    firsts: dict[Hashable, _Said] = {}
    clashes = 0
    for id_, said in rows:
        first = firsts.setdefault(id_, said)
        clashes += first.opening != said.opening and first.origin != said.origin
    return clashes > len(table.sample) * _CHANCE_CLASHES


def _read_as(plan: Plan) -> str:
    table, dialect = plan.table, plan.dialect
    facts = [table.description, table.encoding, table.name]
    if plan.translation:
        facts.append(plan.translation.description)
    if dialect.numbered:
        facts.append("ids as not the platform's own")
    if isinstance(table, Grid) and table.header.line > 1:
        facts.append(f"header on {table.place.split()[-1]} {table.header.line}")
    if dialect.date_order:
        facts.append(f"dates as {dialect.date_order}")
    if dialect.html:
        facts.append("texts as HTML")
    if dialect.comments:
        facts.append("rows as comments on the posts that they name")
    return ", ".join(filter(None, facts))


def _describe(plan: Plan) -> list[str]:
    table, read = plan.table, plan.read
    taken = (key if some == [key] else f"{key}={' or '.join(some)}" for key, some in read.items())
    notes = [f"read as: {_read_as(plan)}", f"taken: {listed(taken)}"]
    used = {*chain(*read.values()), plan.translation and plan.translation.shape.kind_column}
    if left := [name for name in table.names if name not in used]:
        notes.append(f"left: {listed(left)}")
    return notes


def _cautions(plan: Plan, choices: Choices) -> list[str]:
    table, columns, dialect = plan.table, plan.columns, plan.dialect
    notes = []
    if (
        choices.html is None
        and not (dialect.html or plan.translation)
        and _has(_ANY_MARKUP, table, columns)
    ):
        notes.append("Some texts hold HTML tags, which stay. --html reads them as markup.")
    if table.sample and not (_values(table, columns, "text") or _values(table, columns, "title")):
        notes.append(
            "Every text is empty in the first rows. --map text=COLUMN reads another column."
        )
    if not dialect.comments and _ids_end_in_zero(plan):
        notes.append(
            "Every id ends in 0, as a spreadsheet leaves 16 digits or more. These posts will not "
            "merge with copies that have their true ids."
        )
    return notes


def _values(table: Table, columns: dict[str, str], key: str) -> list[str]:
    return filled(table.sample, columns[key]) if columns.get(key) else []


def _has(markup: re.Pattern[str], table: Table, columns: dict[str, str]) -> bool:
    texts = _values(table, columns, "text") + _values(table, columns, "quoted")
    return any(map(markup.search, texts))


def _ids_end_in_zero(plan: Plan) -> bool:
    table, columns = plan.table, plan.columns
    ids = {id_ for id_ in _values(table, columns, "id") if id_.isdecimal()}
    ids = {id_ for id_ in ids if len(id_) > _DIGITS_KEPT}
    if _values(table, columns, "bid") or _values(table, columns, "url"):
        ids = {id_ for id_ in ids if len(id_) != _MID_DIGITS}  # which those mend
    return len(ids) >= _ENOUGH_IDS and all(id_.endswith("0") for id_ in ids)
