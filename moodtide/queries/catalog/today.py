"""Set each watch's latest 24 hours against its usual level.

The hours end with that of the newest document, or with the one that `to` reaches into. The usual
level is the median of the seven days before. Watches that stand out come first, and `all` comes
last. Given a watch, it shows that one and those within it.
"""

from collections.abc import Mapping
from math import sqrt
from typing import Any

from msgspec.structs import replace

from moodtide.queries.catalog.mood import mood_fields
from moodtide.queries.caveats import filling_notices, nothing_found
from moodtide.queries.claims.moods import Mood, mood_of
from moodtide.queries.claims.periods import DAY
from moodtide.queries.levels.days import (
    TODAY,
    Collection,
    Usual,
    against_usual,
    level_of,
    week_before,
)
from moodtide.queries.levels.rows import LevelRow, Volume
from moodtide.queries.levels.sentences import summary_of
from moodtide.queries.registry import Answer, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import InLanguage
from moodtide.wording import Wording
from schemas.settings.watches import ALL
from streams.core.arrays import Integers
from streams.core.grid import Grid
from streams.emotion.series.estimator import Estimator, by_name
from streams.emotion.series.sql import SERIES_KINDS, read_days, read_hours
from streams.emotion.series.stored_estimators import estimators_of
from streams.emotion.series.totals import DOCUMENTS, NO_DOCUMENTS, SCORED
from streams.emotion.series.voices import part_of_a_voice
from streams.events.telling import feeling
from streams.watches.coverage import active_hours, daily_by_source
from streams.watches.selection import EVERY_KIND, Selection

_NOT_STORED = tuple(set(Request.__struct_fields__) - {"watch", "end", "limit"})


class TodayRequest(Request, frozen=True, kw_only=True):
    language: InLanguage = "zh"


@query(TodayRequest, LevelRow, without=_NOT_STORED)
def today(results: Results, request: TodayRequest) -> Answer[LevelRow]:
    generation, database = results.generation, results.generation.database
    if not (stored := results.extent(Selection())):
        return Answer(LevelRow, notes=lambda _: [nothing_found(results, Selection())])
    grid = Grid("1h", results.zone)
    _, end = grid.span(grid.number((request.end or stored[1]) - 1))
    week, sources = week_before(end), _sources_by_watch(results, request.watch)
    names = list(sources)
    collection = Collection(
        end,
        stored,
        active_hours(database, week),
        results.gaps(Request(start=max(week[0], 1), end=end)),
        bool(results.backlog_notice()),
    )
    unsteady = daily_by_source(database, collection.unsteady_sources, week)
    hours, days = read_hours(database, names, week), read_days(database, names, week)
    estimators, say = estimators_of(generation, names), Wording(request.language, week, grid)
    filling = {
        name
        for name, reached in results.filling().items()
        if not reached or reached.timestamp() > week[0]
    }

    def row(at: int, name: str) -> LevelRow:
        by_kind = dict(zip(SERIES_KINDS, days[at], strict=True))
        counts = by_kind[EVERY_KIND][:, DOCUMENTS].tolist()
        usual = collection.usual(sources[name], counts, unsteady.get(name, {}))
        usual = Usual([], None) if name in filling else usual
        before = [counts[day] for day in usual.days]
        volume: Volume = usual.obstacle or "filling"
        ratio = None
        if before and not usual.obstacle:
            volume, ratio = against_usual(counts[TODAY], before)
        felt = _feeling(by_kind, usual.days, estimators[name])
        plain = LevelRow(
            watch=name,
            start=results.moment(end - DAY),
            end=results.moment(end),
            stands_out=volume in ("up", "down") or bool(felt["unusual"]),
            summary="",
            volume=volume,
            usual_documents=level_of(before) if before else None,
            usual_days=len(before),
            ratio=None if ratio is None else round(ratio, 6),
            hours=hours[at].tolist(),
            **felt | {"documents": counts[TODAY]},
        )
        return replace(plain, summary=summary_of(say, plain))

    rows = sorted((row(at, name) for at, name in enumerate(names)), key=_rank)
    warnings = list(filling_notices(results, since=week[0])) if request.watch == ALL else []
    return Answer(LevelRow, rows[: request.limit], (end - DAY, end), warnings)


def _sources_by_watch(results: Results, outer: str) -> dict[str, tuple[str, ...]]:
    """Each draws on those that it or the nearest watch around it is limited to, or on all."""
    found: dict[str, tuple[str, ...]] = {ALL: ()} if outer == ALL else {}
    for watch in results.generation.analysis.watches:
        if outer in (ALL, *(one.name for one in watch.line)):
            limits = [one.sources for one in watch.line if one.sources]
            found[watch.name] = min(limits, key=len, default=())
    return found


def _feeling(
    by_kind: Mapping[str, Integers], usual_days: list[int], estimator: Estimator
) -> dict[str, Any]:
    """The fields of a row. An emotion is unusual by the same test as an event's."""
    kind, now = feeling.whose_mood(by_kind[EVERY_KIND][TODAY], by_kind["personal"][TODAY])
    before = by_kind[kind][usual_days].sum(axis=0)
    mood, has_usual = _mood(now, estimator), _mood(before, estimator).is_known
    usual = estimator.estimate(before if has_usual else NO_DOCUMENTS).rounded()
    shares = feeling.mood_of(estimator.estimate(now)) if mood.is_known else {}
    unusual = feeling.Feeling(shares, feeling.mood_of(usual)).unusual if shares else []
    return {
        "mood_kind": kind,
        "tone": mood.name,
        "emotion": next(iter(unusual or mood.leading), None),
        "unusual": unusual,
        **{f"usual_{name}": mean for name, mean in by_name(usual.means).items()},
        **mood_fields(now, estimator, mood.is_known),
    }


def _mood(totals: Integers, estimator: Estimator) -> Mood:
    """A series holds no authors, but its sketches tell how many voices it amounts to."""
    voices = round(1 / float(part_of_a_voice(totals))) if totals[SCORED] else 0
    return mood_of(totals, voices, estimator)


def _rank(row: LevelRow) -> tuple[object, ...]:
    """Rises, then changes of feeling, then falls, each by how far it is beyond chance."""
    usual = row.usual_documents or 0
    beyond = abs(row.documents - usual) / sqrt(row.documents + usual + 1)
    sort = row.watch == ALL, row.volume != "up", not row.unusual, not row.stands_out
    return *sort, -(beyond if row.stands_out else row.documents), row.watch
