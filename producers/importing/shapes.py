"""Knows a platform's table by its profile, and turns its rows into rows of Moodtide's own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from producers.importing.columns import filled
from producers.importing.tables import Table
from producers.sources.dates import read_time
from producers.sources.platforms.catalogue import platforms
from producers.sources.platforms.profile import Cells, Platform, Shape
from producers.sources.rows.identity import WEIBO_ZONE
from producers.sources.rows.pages import cells_of
from producers.sources.rows.places import COMMENT, id_on, own_id_in
from producers.sources.values import MISSING, read_text
from schemas.errors import InputError
from schemas.messages.documents import WEIBO

_NEEDED = ("id", "root_id", "posted_at", "text")
_MEDIA_CRAWLERS_SIGN = {"last_modify_ts": ""}
_ENOUGH_SIGNS = 2
_ROWS_LOOKED_AT = 20


@dataclass(frozen=True)
class Translation:
    platform: Platform
    shape: Shape
    columns: dict[str, list[str]]  # of the shape's, the best that the table has; for the text, all

    @property
    def description(self) -> str:
        return f"{self.platform.name} {'comments' if 'root_id' in self.columns else 'posts'}"

    @property
    def taken(self) -> dict[str, str]:
        return {key: columns[0] for key, columns in self.columns.items()}

    def cells(self, row: Any) -> Cells:
        """Holds nothing else of the row. An empty text stays, and other empty cells go."""
        cells: Cells = {}
        for key, columns in self.columns.items():
            found = cells_of(row, {column: column for column in columns}).values()
            texts = (text for text in map(read_text, found) if key == "text" or text not in MISSING)
            if (text := next(filter(None, texts), "")) or key == "text":
                cells[key] = text
        if self.platform.name != WEIBO:
            column = self.shape.kind_column
            self._rename(cells, (column and read_text(row.get(column))) or self.shape.kind)
        return cells

    def _rename(self, cells: Cells, kind: str) -> None:
        name, is_comment = self.platform.name, "root_id" in self.columns
        kinds = {"id": COMMENT if is_comment else kind, "root_id": kind, "parent_id": COMMENT}
        for key, its_kind in kinds.items():
            cell = cells.get(key, "")
            cells[key] = id_on(name, its_kind, "" if cell == "0" else cell)
        if "author" in cells:
            cells["author"] = f"{name}:{cells['author']}"
        if cells["text"].startswith(cells.get("title", "")):  # the collector made one of the other
            cells.pop("title", None)
        # A platform's clock is Beijing's, wherever the project is.
        if not (date := cells.get("posted_at", "0")).isdecimal():
            now = read_time(cells.get("fetched_at", ""), WEIBO_ZONE)
            cells["posted_at"] = str(read_time(date, WEIBO_ZONE, now) or date)
        self.shape.amend(cells)
        if (post := cells["root_id" if is_comment else "id"]) and kind in self.platform.links:
            query = f"?comment_id={own_id_in(cells['id'])}" if is_comment else ""
            cells.setdefault("url", f"{self.platform.links[kind]}{own_id_in(post)}{query}")


def translation_of(
    table: Table, chosen: Mapping[str, str], platform: str | None, label: str
) -> Translation | None:
    """`chosen` is what `--map` said, and `platform` what `--platform` did."""
    names = set(table.names)
    fitting: dict[tuple[bool, int], list[Translation]] = {}
    for profile in platforms():
        for shape in profile.shapes if platform in (None, profile.name) else ():
            offered = {key: columns.split() for key, columns in shape.columns.items()}
            offered |= {key: [column] for key, column in chosen.items()}
            columns = {
                key: present if key == "text" else present[:1]
                for key, some in offered.items()
                if (present := [column for column in some if column in names])
            }
            is_comment = "root_id" in offered
            # A comment must never take its post's id, and so replace it.
            is_mistaken = "comment_id" in names and not is_comment
            if is_mistaken or any(key in offered and key not in columns for key in _NEEDED):
                continue
            if (signs := _count_signs(table, shape)) >= _ENOUGH_SIGNS or platform:
                rank = _is_named_for(table, profile), signs
                fitting.setdefault(rank, []).append(Translation(profile, shape, columns))
    if not fitting or not names.issuperset(filter(None, chosen.values())):
        return None
    best, *rivals = fitting[max(fitting)]
    if rivals and table.sample:
        raise InputError(
            f"{label} could hold {best.description} or {rivals[0].description}. "
            "Say which by --platform NAME."
        )
    return best


def _count_signs(table: Table, shape: Shape) -> int:
    def is_shown(column: str, pattern: str) -> bool:
        cells = filled(table.sample[:_ROWS_LOOKED_AT], column) if pattern else []
        return not pattern or sum(bool(re.fullmatch(pattern, one)) for one in cells) * 2 > len(
            cells
        )

    signs = {**_MEDIA_CRAWLERS_SIGN, **shape.signs}
    return sum(column in table.names and is_shown(column, signs[column]) for column in signs)


def _is_named_for(table: Table, platform: Platform) -> bool:
    """As a database's tables are, such as `xhs_note`."""
    return table.name.partition("_")[0] in (platform.name, *platform.aliases)
