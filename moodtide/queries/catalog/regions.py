"""Show volume and feeling by province, and by country for places abroad.

A region with under 20 voices is left out. JSON and CSV hold every emotion's 95% band.
"""

from collections.abc import Iterator, Sequence

from moodtide.queries.catalog.mood import mood_fields
from moodtide.queries.caveats import nothing_found
from moodtide.queries.corrections import correction_notices
from moodtide.queries.moods import MoodRow
from moodtide.queries.registry import Answer, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.terminal import counted
from streams.emotion.series.counting import count_sets
from streams.emotion.series.differences import FEWEST_VOICES, Side
from streams.emotion.series.speakers import count_voices
from streams.emotion.series.tables import LANE
from streams.emotion.series.totals import DOCUMENTS
from streams.watches.regions import NOWHERE, by_number, number_sql
from streams.watches.sets import Sets


class RegionRow(MoodRow, frozen=True):  # not `kw_only`, so that these keys come first
    """The last three are of the whole answer, and count documents."""

    region: str
    english: str
    abroad: bool
    voices: int
    share: float  # of the voices of every region, shown or not
    all_documents: int
    without_region: int
    left_out: int  # for being of regions with too few voices


@query(Request, RegionRow, without=("every",))
def regions(results: Results, request: Request) -> Answer[RegionRow]:
    database, selection, span = results.generation.database, request.selection, request.span
    estimator, named = results.estimator(request.watch), by_number()
    sets = Sets.by(number_sql(), selection, span)
    table, members = count_sets(database, estimator.correction, sets)
    totals = dict(zip((table.keys // LANE).tolist(), table.totals, strict=True))
    documents = {number: int(own[DOCUMENTS]) for number, own in totals.items()}
    everything, without = sum(documents.values()), documents.pop(NOWHERE, 0)
    voices = count_voices(members[members["lane"] != NOWHERE])
    thin = [number for number in documents if voices[number] < FEWEST_VOICES]
    left_out = sum(documents[number] for number in thin)
    shown = sorted(documents.keys() - thin, key=lambda number: (-voices[number], number))

    def row(number: int) -> RegionRow:
        region, side = named[number], Side(totals[number], voices[number], estimator)
        return RegionRow(
            region=region.name,
            english=region.english,
            abroad=region.abroad,
            voices=side.voices,
            share=round(side.voices / sum(voices.values()), 6),
            all_documents=everything,
            without_region=without,
            left_out=left_out,
            **mood_fields(side.totals, estimator, side.is_heard),
        )

    def unplaced() -> Iterator[str]:
        yield (
            f"Without a known province or country: {without:,} of "
            f"{counted(everything, 'document')} ({without / everything:.0%})."
        )
        if thin:
            yield (
                f"Not shown, for having under {FEWEST_VOICES} voices: "
                f"{counted(len(thin), 'region')} with {counted(left_out, 'document')}."
            )

    def notes(rows: Sequence[RegionRow]) -> Iterator[str]:
        if rows:
            yield from unplaced()
            yield from correction_notices(results, request.watch)
        elif not everything:
            yield nothing_found(results, selection)

    answer = Answer(RegionRow, list(map(row, shown[: request.limit])), notes=notes)
    if everything and not shown:  # no row is there to say so
        answer.warnings += unplaced()
    return answer
