"""Counts a selection's documents by platform, by region and by level, in one pass."""

from collections import Counter
from typing import NamedTuple

from streams.core.grid import Span
from streams.store.clickhouse import Database
from streams.watches.regions import NOWHERE, Region, by_number, number_sql
from streams.watches.selection import Level, Selection


class Counts(NamedTuple):
    platforms: Counter[str]  # this and the next are without the documents that state none
    regions: Counter[Region]
    levels: Counter[Level]


def count_facets(database: Database, selection: Selection, span: Span) -> Counts:
    counts, named = Counts(Counter(), Counter(), Counter()), by_number()
    for platform, place, is_comment, documents in database.rows(
        f"SELECT platform, {number_sql()} AS place, notEmpty(parent_id) AS is_comment, count() "
        f"FROM {selection.merged_during(span)} GROUP BY platform, place, is_comment "
        "ORDER BY platform, place, is_comment",
        **selection.parameters,
    ):
        counts.levels["comments" if is_comment else "posts"] += documents
        if platform:
            counts.platforms[platform] += documents
        if place != NOWHERE:
            counts.regions[named[place]] += documents
    return counts
