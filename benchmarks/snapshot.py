"""Everything that a project's stable views hold, to compare one run with another."""

from collections.abc import Sequence
from typing import Any

from schemas.settings.project import ClickHouseSettings
from streams.store.generations import STABLE_VIEWS, Catalogue

Snapshot = dict[str, list[Sequence[Any]]]

# A dead letter points to a page, and a page that was sent twice has two.
COMPARED_VIEWS = tuple(view for view in STABLE_VIEWS if view != "dead_letters")


def snapshot(clickhouse: ClickHouseSettings) -> Snapshot:
    """A new stable view joins the comparison by itself."""
    database = Catalogue(clickhouse).database
    return {
        view: sorted(database.rows(f"SELECT * FROM {view}"), key=repr) for view in COMPARED_VIEWS
    }


def mismatches(expected: Snapshot, found: Snapshot) -> list[str]:
    """A line for each view that differs, with an example. Empty when all are equal."""
    lines = []
    for view, rows in expected.items():
        if rows != found[view]:
            wanted, got = set(map(repr, rows)), set(map(repr, found[view]))
            missing, extra = sorted(wanted - got), sorted(got - wanted)
            lines.append(
                f"{view}: {len(found[view]):,} rows for {len(rows):,}; "
                f"{len(missing):,} missing, such as {missing[:1]}; "
                f"{len(extra):,} extra, such as {extra[:1]}"
            )
    return lines
