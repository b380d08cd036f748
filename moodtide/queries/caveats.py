"""What to know before trusting an answer: missing data must never read as a quiet day."""

from dataclasses import replace

from moodtide.queries.results import Question, Results
from moodtide.queries.similar_results import CLOSE, Likenesses
from moodtide.terminal import clock, counted
from streams.core.grid import Span
from streams.events.stories import Stories
from streams.watches.selection import Selection

_GAPS_SHOWN = 5


def gap_warnings(results: Results, question: Question, span: Span | None = None) -> list[str]:
    """`span` is the range that was answered, where the question left it open."""
    question = replace(question, start=span[0], end=span[1]) if span else question
    gaps = results.gaps(question)
    warnings = []
    for gap in gaps[-_GAPS_SHOWN:]:
        start = clock(results.moment(gap.starts_at))
        end = clock(results.moment(gap.ends_at)) if gap.ends_at else "now"
        warnings.append(f"Gap in {gap.source} from {start} to {end}: {gap.reason}")
    if len(gaps) > _GAPS_SHOWN:
        warnings.append(
            f"{counted(len(gaps) - _GAPS_SHOWN, 'earlier gap')}: see `moodtide status`."
        )
    if dead := results.dead_letters(question):
        warnings.append(
            f"Not counted: {counted(dead, 'dead letter')}. `moodtide status` has the reasons."
        )
    return warnings


def story_warnings(found: Stories) -> list[str]:
    warnings = []
    if found.narrowed:
        warnings.append("The range holds too many documents for stories, so only its end is used.")
    if found.documents and not found.background_days:
        warnings.append(
            "No earlier day is stored to compare with, so lasting topics may pass for events."
        )
    return warnings


def likeness_warnings(found: Likenesses) -> list[str]:
    if found.is_flat:
        return ["The target moves little more than sampling noise, so a likeness may be chance."]
    if found.best_is_flat and found.matches and found.matches[0]["distance"] <= CLOSE:
        return [
            "The closest match moves little more than its own sampling noise, and may be chance."
        ]
    return []


def nothing_found(results: Results, selection: Selection) -> str:
    whose = f"watch {selection.watch!r}"
    if selection != Selection(selection.watch):
        whose += " with these filters"
    if not (stored := results.extent(selection)):
        return f"The {whose} has no dated document yet."
    first, last = (clock(results.moment(time)) for time in stored)
    return f"No document fits. Those of the {whose} run from {first} to {last}."
