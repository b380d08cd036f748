"""Which of a site's known pages a poll reads again."""

import math

from producers.scheduler.frontier import Entry
from producers.scheduler.strategies.site_backlog import Backlog

# A list rests for some polls between readings: longer after each, and one once it has changed.
SLOWING = 1.5
FIRST_REST = {"start": 1, "head": 1, "archive": 16}
LONGEST_REST = {"start": 1, "head": 8, "archive": 1024}
# At most so many are read again in one poll.
LIVELY_LISTS, OVERDUE_LISTS, ARCHIVE_LISTS, ARTICLES = 200, 50, 10, 500


def schedule(entry: Entry, poll: int) -> None:
    """For a list that is being asked for. So one that never answers slows down too."""
    rest = entry.rest * SLOWING or FIRST_REST[entry.role]
    entry.rest = min(rest, LONGEST_REST[entry.role])
    entry.due_in = poll + int(entry.rest)


def quicken(entry: Entry, poll: int) -> None:
    entry.rest, entry.due_in = 1, poll + 1


def due_lists(backlog: Backlog, poll: int, wakes_heads: bool) -> list[Entry]:
    """The most overdue first. No list waits for another to change, so a 304 hides none."""
    heads_by = math.inf if wakes_heads else poll
    found = [
        *backlog.lists("start", poll, "due_in", -1),
        *backlog.lists("head", heads_by, "rest, due_in", LIVELY_LISTS),
        *backlog.lists("head", heads_by, "due_in", OVERDUE_LISTS),
        *backlog.lists("archive", poll, "due_in", ARCHIVE_LISTS),
    ]
    return sorted({entry.id: entry for entry in found}.values(), key=lambda entry: entry.due_in)
