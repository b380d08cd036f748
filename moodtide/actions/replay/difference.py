"""What a switch of generations would change."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from moodtide.runtime.drift import differences
from streams.core.grid import GRAINS, Grid
from streams.emotion.series.buckets import REACH_FORWARD, reach_back
from streams.store.comparing import DocumentChanges, TurnKey, all_turns, compare_documents
from streams.store.generations import Generation


@dataclass(frozen=True)
class Difference:
    settings: list[str]
    documents: DocumentChanges
    appeared: list[TurnKey]
    vanished: list[TurnKey]
    zone: ZoneInfo  # of the new generation

    @property
    def is_empty(self) -> bool:
        found = self.documents
        changed = found.counts.keys() - {"unsettled"}
        return not any(
            (changed, found.labels, found.joined, found.left, self.appeared, self.vanished)
        )


def difference(old: Generation, new: Generation, fence: Mapping[int, int] | None) -> Difference:
    """Both have finished the pages before `fence`. What later pages touch is left out."""
    before, after = all_turns(old.database), all_turns(new.database)
    # Read after the turns, so that it sees every late page that they reflect.
    documents = compare_documents(old.database, new.database, fence)
    times = documents.unsettled_times
    return Difference(
        differences(old, new.analysis, new.model),
        documents,
        appeared=_settled(after - before, times, new.analysis.zone),
        vanished=_settled(before - after, times, old.analysis.zone),
        zone=new.analysis.zone,
    )


def _settled(turns: set[TurnKey], unsettled: Collection[int], zone: ZoneInfo) -> list[TurnKey]:
    spans = {}
    for grain in GRAINS:
        grid = Grid(grain, zone)
        spans[grain] = grid.spans(map(grid.number, unsettled), REACH_FORWARD, reach_back(grid))
    return sorted(
        turn
        for turn in turns
        if not any(start <= turn.time < end for start, end in spans[turn.grain])
    )
