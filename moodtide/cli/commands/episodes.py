"""`moodtide episodes`"""

from collections.abc import Iterator
from itertools import groupby, tee

from msgspec.structs import replace

from moodtide.cli.output import write_csv, write_json_lines
from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import COLOURS, show_line
from moodtide.cli.tables.posts import show_post
from moodtide.cli.tables.turns import direction, state, values
from moodtide.queries.catalog.episodes import EpisodeRow, SubjectRow, episodes
from moodtide.queries.request import Request
from moodtide.terminal import clock, counted
from streams.core.grid import Grain
from streams.text.words import Segmenter

_HASHTAGS_SHOWN = 3
_TEXT_CELLS = 150
_OF_A_POST = ("id", "posted_at", "emotion", "polarity", "salience", "cues", "title", "text", "url")
_CSV_COLUMNS = (
    *("episode", "start", "end", "confirmed", "turns", "subjects", "features"),
    *("phase", "documents", "words", *_OF_A_POST),
)


def show_episodes(context: QueryContext) -> None:
    """Each takes a while to explain, so it is printed as soon as it is ready."""
    request = context.request(Request)
    answer = episodes(context.results, request)
    rows, kept = tee(answer.rows)
    if context.form == "jsonl":
        write_json_lines(rows)
    elif context.form == "csv":
        write_csv(_CSV_COLUMNS, (flat for row in rows for flat in _flat_rows(row)))
    else:
        for row in rows:
            _show_episode(row, request.grain, context.results.segmenter)
    context.comment(answer, list(kept))


command = query_command(episodes)(show_episodes)


def _show_turns(row: EpisodeRow, grain: Grain) -> None:
    show_line(f"{clock(row.start)} to {clock(row.end)}, {state(row)}", "bold reverse")
    for turn in row.turns:
        value, before = values(turn)
        show_line(
            f"  {clock(turn.time, grain)}  {turn.series} {direction(turn)}: {value}, from {before}",
            COLOURS.get(turn.series, ""),
        )
    for event in row.events:
        show_line(f"Part of the event {event.id}: {event.headline}", "bold")


def _show_episode(row: EpisodeRow, grain: Grain, segmenter: Segmenter) -> None:
    _show_turns(row, grain)
    for subject in row.subjects:
        _show_subject(subject, segmenter)
    leading = row.turns[0]
    if not any(subject.series == leading.series for subject in row.subjects):
        show_line()
        show_line(
            "What is missing has no words. `moodtide status` shows any gap in the crawl."
            if (leading.series, leading.kind) == ("volume", "trough")
            else f"No one story accounts for the {leading.series} {leading.kind}."
        )
    if row.features:
        show_line()
    for emotion, some in groupby(row.features, lambda feature: feature.emotion):
        show_line(f"Cues of {emotion}: {' '.join(one.cue for one in some)}", "dim")
    for name, phase in row.phases.items():
        if phase.posts:
            show_line()
            words = " ".join(hot.word for hot in phase.words)
            heading = f"{name.title()}, {counted(phase.documents, 'document')}"
            show_line(f"{heading}: {words}" if words else heading, "bold")
            for post in phase.posts:
                # What makes a post neutral is any word at all, and explains nothing.
                cues = [] if post.emotion == "neutral" else post.cues
                show_post(replace(post, cues=cues), segmenter, 2, _TEXT_CELLS)
    if row.during.posts and not row.background_days:
        show_line()
        show_line("No earlier day is stored, so lasting topics may pass for its cause.", "dim")
    show_line()


def _show_subject(subject: SubjectRow, segmenter: Segmenter) -> None:
    show_line()
    about = f"{subject.share:.0%} of the {subject.series} {subject.kind}"
    show_line(f"{about}: {' '.join(subject.words)}".rstrip(), "bold")
    if tags := subject.hashtags[:_HASHTAGS_SHOWN]:
        show_line("  " + " ".join(f"#{tag}#" for tag in tags), "cyan")
    if subject.post:
        show_post(replace(subject.post, cues=[]), segmenter, 2, _TEXT_CELLS)


def _flat_rows(episode: EpisodeRow) -> Iterator[dict[str, object]]:
    """One for each post. An episode with none still has one."""
    shared = {
        "episode": episode.time,
        "start": episode.start,
        "end": episode.end,
        "confirmed": episode.confirmed,
        "turns": [f"{turn.series} {turn.kind}" for turn in episode.turns],
        "subjects": [" ".join(one.words or one.hashtags[:1]) for one in episode.subjects],
        "features": [feature.cue for feature in episode.features],
    }
    for name, phase in episode.phases.items():
        words = [hot.word for hot in phase.words]
        about = shared | {"phase": name, "documents": phase.documents, "words": words}
        for post in phase.posts:
            yield about | {key: getattr(post, key) for key in _OF_A_POST}
        if name == "during" and not phase.posts:
            yield about | dict.fromkeys(_OF_A_POST)
