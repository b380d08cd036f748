"""The platforms, regions and levels that some documents have, and so can be filtered by."""

import msgspec

from moodtide.queries.request import Request
from moodtide.queries.results import Results
from streams.watches.facets import count_facets


class Facet(msgspec.Struct, omit_defaults=True):
    name: str
    documents: int
    english: str = ""  # a region's


class Facets(msgspec.Struct):
    """Each list has the most documents first."""

    platforms: list[Facet]
    regions: list[Facet]
    levels: list[Facet]


def facets_of(results: Results, request: Request) -> Facets:
    results.check(request.selection)
    request = results.within_event(request)
    counts = count_facets(results.generation.database, request.selection, request.span)
    return Facets(
        [Facet(*pair) for pair in counts.platforms.most_common()],
        [Facet(one.name, count, one.english) for one, count in counts.regions.most_common()],
        [Facet(*pair) for pair in counts.levels.most_common()],
    )
