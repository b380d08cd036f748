"""Events: a line for each, or one in full."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from rich.text import Text

from moodtide.cli.tables.base import COLOURS, excerpt, show_line
from moodtide.cli.tables.posts import show_post
from moodtide.cli.tables.turns import direction, values
from moodtide.cli.tables.viewpoints import show_viewpoint
from moodtide.queries.catalog.event import FullEventRow
from moodtide.queries.catalog.events import EventRow
from moodtide.queries.catalog.posts import PostRow
from moodtide.terminal import clock, counted, one_line, percent, results
from streams.events.telling.feeling import FEWEST_SCORED, NOTABLE
from streams.text.words import Segmenter

MOST_SUMMARISED = 20  # a longer list has headlines only
_STATES = {"emerging": "bold reverse", "growing": "bold", "fading": "", "over": "dim"}
_HEADLINE_CELLS = 72
_TEXT_CELLS = 200


def show_events(rows: Sequence[EventRow]) -> None:
    """The columns are padded by hand, since a table takes a second to lay out a thousand rows."""
    ids = max(len(row.id) for row in rows)
    show_line(f"{'id':{ids}}  {'began':16}  {'state':8}  voices  {'feeling':13}  headline", "bold")
    lines = []
    for row in rows:
        feeling = _feeling(row)
        lines.append(
            Text.assemble(
                (f"{row.id:{ids}}  ", "dim"),
                f"{clock(row.began_at)}  ",
                (f"{row.state:8}", _STATES[row.state]),
                f"  {row.voices:6,}  ",
                (f"{feeling:13}  ", COLOURS.get(feeling.partition(" ")[0], "dim")),
                excerpt(row.headline, _HEADLINE_CELLS),
            )
        )
        if len(rows) <= MOST_SUMMARISED:
            lines += Text(one_line(row.summary), "dim"), Text()
    for line in lines:
        results.print(line, soft_wrap=True)


def show_event(row: FullEventRow, segmenter: Segmenter, with_viewpoints: bool) -> None:
    def section(title: str, posts: Iterable[PostRow | None] = ()) -> None:
        show_line()
        show_line(title, "bold")
        for post in filter(None, posts):
            show_post(replace(post, cues=[]), segmenter, 2, _TEXT_CELLS)

    show_line(row.headline or row.id, "bold reverse")
    show_line(f"{row.id}  watch {row.watch}  {row.state}", "dim")
    show_line()
    show_line(row.summary)
    show_line(f"Words: {' '.join(row.words)}", "cyan")
    section("Timeline")
    for _, line, style in sorted(_timeline(row), key=lambda entry: entry[0]):
        show_line(f"  {line}", style)
    if with_viewpoints:
        section(_viewpoints_title(row))
    for viewpoint in row.viewpoints:
        show_viewpoint(viewpoint)
    if row.earliest:
        section("The earliest post", [row.earliest])
    if row.furthest:
        section("Spread furthest", row.furthest)
    for post in row.examples:
        section(f"An example of {post.emotion}", [post])
    if row.copied:
        share = percent(row.copies / row.documents)
        section(f"One text, posted {row.copies:,} times ({share} of the event)", [row.copied])


def _viewpoints_title(row: FullEventRow) -> str:
    if not row.viewpoints:
        return "No viewpoints were found"
    return f"Viewpoints, which leave over {percent(row.viewpoints[0].left_over)} of the voices"


def _timeline(row: FullEventRow) -> Iterable[tuple[float, str, str]]:
    for stage in row.timeline:
        when = clock(stage.began_at)
        yield stage.began_at.timestamp(), f"{when}  {stage.headline}", ""
    began = row.began_at.timestamp()
    detected = f"detected, at {counted(row.timeline[0].voices, 'voice')}"
    yield row.detected_at.timestamp(), f"{clock(row.detected_at)}  {detected}", "dim"
    # The busiest hour may be the first, and begin before its first post.
    busiest = f"busiest hour, with {counted(row.peak_documents, 'document')}"
    yield max(row.peak_at.timestamp(), began), f"{clock(row.peak_at)}  {busiest}", "dim"
    for turn in row.turns:
        value, before = values(turn)
        moved = f"the watch's smoothed {turn.series} {direction(turn)}: {value}, from {before}"
        yield (
            max(turn.time.timestamp(), began),
            f"{clock(turn.time)}  {moved}",
            COLOURS.get(turn.series, ""),
        )


def _feeling(row: EventRow) -> str:
    if not row.emotion or row.scored < FEWEST_SCORED:
        return ""
    emotion = row.emotion if getattr(row, row.emotion) >= NOTABLE else "neutral"
    return f"{emotion} {percent(getattr(row, emotion))}"
