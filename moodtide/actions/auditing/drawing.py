"""Draws a random sample of a watch's scored documents, and remembers it."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from moodtide.queries.caveats import nothing_found
from moodtide.queries.request import Request, options_of
from moodtide.queries.results import Results
from schemas.errors import InputError
from streams.core.grid import Key
from streams.emotion.audit import sql
from streams.emotion.audit.samples import Sample, definition_of
from streams.store.documents import rows_at
from streams.watches.selection import Selection

SIZE = 400


class DrawRequest(Request, frozen=True, kw_only=True):
    size: Annotated[
        int,
        Meta(
            ge=1,
            le=20_000,
            description="How many documents to draw. 100 labels give each share to within 10 "
            "points, 400 to within 5, and 1,000 to within 3.",
        ),
    ] = SIZE
    seed: Annotated[
        int, Meta(ge=0, le=10**9, description="Another number draws another sample.")
    ] = 0


# A correction is kept under a watch's name, which phrases that are not saved lack.
_NOT_TAKEN = ("match", "match_all", "match_none", "level", "event", "every", "limit")
OPTIONS = [option for option in options_of(DrawRequest) if option.name not in _NOT_TAKEN]


class SheetRow(NamedTuple):
    """Nothing in it tells how the model read the document."""

    item: str
    text: str
    label: str
    quoted: str
    id: str
    url: str


class Drawn(NamedTuple):
    sample: Sample
    keys: list[Key]  # of its items


def draw(results: Results, request: DrawRequest) -> Drawn:
    results.check(selection := request.selection)
    generation, database = results.generation, results.generation.database
    documents, span = sql.count_scored(generation, selection, request.span)
    if not documents:
        raise InputError(
            f"There is no scored document to draw. {nothing_found(results, selection)}"
        )
    keys = sql.draw_keys(database, selection, span, request.size, request.seed, documents)
    is_whole = selection == Selection(request.watch) and not request.given_span
    sample = Sample(
        watch=request.watch,
        definition=definition_of(generation.analysis, request.watch),
        kind=request.kind,
        sources=request.source,
        platforms=selection.platforms,
        regions=selection.regions,
        span=span,
        model=generation.model,
        documents=documents,
        in_watch=documents if is_whole else count_watch(results, request.watch),
        marks=tuple(sql.marks_of(database, [id_ for _, id_ in keys])),
    )
    sql.keep_sample(generation.project, sample)
    return Drawn(sample, keys)


def draw_sheet(results: Results, request: DrawRequest) -> tuple[Sample, list[SheetRow]]:
    """With the texts, which lie so far apart that reading them takes longer than the draw."""
    sample, keys = draw(results, request)
    found = rows_at(results.generation.database, "documents", "title, text, quoted, url", keys)
    rows = []
    for item, (_, id_) in zip(sample.items(), keys, strict=True):
        if id_ in found:
            title, text, quoted, url = found[id_]
            rows.append(SheetRow(item, f"{title}\n{text}".strip(), "", quoted, id_, url))
    return sample, rows


def count_watch(results: Results, watch: str) -> int:
    """Counts all of its scored documents."""
    return sql.count_scored(results.generation, Selection(watch), Request().span)[0]
