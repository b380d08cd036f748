"""A site's start pages, some of which come in numbered runs."""

from collections.abc import Iterator

from producers.scheduler.frontier import Entry, Role
from producers.scheduler.strategies.site.backlog import Backlog
from schemas.messages.crawl import Request

# A run is read at most this far ahead of its answers, so that its end is seen in time.
AHEAD = 5
ENDING_PAGES = 3  # in a row without an article


class PageRanges:
    def __init__(self, runs: list[list[Request]], backlog: Backlog) -> None:
        self._ranges = runs
        self._backlog = backlog
        self._places = {
            (request.url, request.form): (run, place)
            for run in runs
            for place, request in enumerate(run)
        }

    def roles(self) -> Iterator[tuple[Request, Role]]:
        """Yields each start page's role. Both ends of a run are watched, as either may grow."""
        for first, *others in self._ranges:
            yield first, "start"
            yield from ((request, "archive") for request in others[:-1])
            yield from ((request, "head") for request in others[-1:])

    def neighbours(self, entry: Entry) -> list[Entry]:
        return self._near(entry, -1, 1)

    def is_too_far_ahead(self, entry: Entry) -> bool:
        return any(other.is_under_way for other in self._near(entry, -AHEAD))

    def is_past_the_end(self, entry: Entry) -> bool:
        before = self._near(entry, *range(1 - AHEAD - ENDING_PAGES, 0))
        return (
            len(before) == AHEAD + ENDING_PAGES - 1
            and all(other.state == "done" for other in before[:ENDING_PAGES])
            and all(other.digest is None for other in before)
        )

    def _near(self, entry: Entry, *steps: int) -> list[Entry]:
        run, place = self._places.get((entry.url, entry.form), ([], 0))
        requests = (run[place + step] for step in steps if 0 <= place + step < len(run))
        return [other for other in map(self._backlog.known, requests) if other]
