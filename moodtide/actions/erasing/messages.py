"""Finds the messages in Kafka that hold what is erased, and works out what is left of each."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace
from rich.progress import Progress

from moodtide.actions.erasing.files import remove_saved_pages
from moodtide.actions.erasing.leftovers import Leftovers
from moodtide.runtime.local.edits import Edit
from moodtide.runtime.pipeline import Pipeline
from moodtide.terminal import counted
from producers.kafka.admin import Offsets
from producers.kafka.scanning import Logged, scan
from producers.sources.erased import Erased
from producers.sources.redaction.contexts import redact_context, redact_finding
from producers.sources.redaction.pages import Redactor
from producers.sources.urls import canonical_url
from schemas.errors import BadPageError
from schemas.messages.codec import Message, encode
from schemas.messages.crawl import Report, decode_node_message, decode_task
from schemas.messages.lag import Lag
from schemas.messages.pages import FetchedPage, ImportedPage, Page, decode_dead_letter, decode_page
from schemas.messages.topics import Topic
from streams.store import erased_letters
from streams.store.erased_letters import Place
from streams.store.generations import Generation

_NAMED_PAGES = 20


class Messages:
    def __init__(
        self, pipeline: Pipeline, live: Generation, erased: Erased, leftovers: Leftovers
    ) -> None:
        self._pipeline, self._erased, self.leftovers = pipeline, erased, leftovers
        self._redactor = Redactor(erased, live.analysis)
        self._unreadable = pipeline.retry(partial(erased_letters.unreadable_pages, live.database))
        self._lost: set[Place] = set()
        self._left: set[str] = set()
        self._searched: dict[Topic, Offsets] = {}
        topics = pipeline.topics
        # The pages go first, since they say which dead letters quote what has gone.
        self._redactions = {topics.pages: self._page, topics.dead_letters: self._dead_letter}
        if not erased.is_empty:
            self._redactions |= {topics.tasks: self._task, topics.reports: self._report}

    def skip_pages_before(self, offsets: Offsets) -> None:
        self._searched[self._pipeline.topics.pages] = dict(offsets)

    def digests(self, progress: Progress) -> Iterator[int]:
        """Of the log's copies of erased documents."""
        for logged in self._scan(self._pipeline.topics.pages, {}, progress):
            with suppress(BadPageError):
                page = decode_page(logged.value)
                yield from self._redactor.digests_in(page, self._is_readable(logged))

    def edits(self, progress: Progress) -> Iterator[Edit]:
        """Each call goes on where the last one ended."""
        for topic in self._redactions:
            for logged in self._scan(topic, self._searched.setdefault(topic, {}), progress):
                if (value := self.redacted(topic, logged)) != logged.value:
                    yield Edit(topic.name, logged.partition, logged.offset, logged.value, value)
        # Before any edit is made, because afterwards nothing says which letters these were.
        for generation in self._pipeline.retry(self._pipeline.catalogue.kept).values():
            blank = erased_letters.blank_details
            self._pipeline.retry(partial(blank, generation.database, self._lost, self._erased))

    def pending(self) -> list[str]:
        """The pages that `edits` has left alone, although they may hold an erased text."""
        if not self._left:
            return []
        named = sorted(self._left)[:_NAMED_PAGES]
        more = f" and {len(self._left) - len(named):,} more" if self._left - set(named) else ""
        return [
            f"The log keeps {counted(len(self._left), 'unread page')} of other documents that "
            f"may hold the text: {', '.join(named)}{more}. Mend what `moodtide status` lists, "
            "replay, and erase again."
        ]

    def redacted(self, topic: Topic, logged: Logged) -> bytes:
        try:
            message = self._redactions[topic](logged)
        except BadPageError:
            return (
                b"" if self._erased.is_in(logged.value.decode(errors="replace")) else logged.value
            )
        return encode(message) if message else logged.value

    def _page(self, logged: Logged) -> Message | None:
        left = page = decode_page(logged.value)
        if isinstance(page, ImportedPage):
            left, lost = self.leftovers.page(page)
            self._lost.update((logged.partition, logged.offset, item) for item in lost)
        if not self._erased.is_empty:
            left = self._without_erased(left, logged)
        return None if left == page else left

    def _without_erased(self, page: Page, logged: Logged) -> Page:
        left, lost = self._redactor.redact(page, self._is_readable(logged))
        if self._redactor.is_pending(left, self._is_readable(logged)):
            self._left.add(left.url if isinstance(left, FetchedPage) else left.file)
        if left is page:
            return page
        self._lost.update((logged.partition, logged.offset, item) for item in lost)
        if isinstance(left, FetchedPage) and canonical_url(left.url) in self._erased.ids:
            remove_saved_pages(self._pipeline.project, [left.url])
        return left

    def _dead_letter(self, logged: Logged) -> Message | None:
        letter = decode_dead_letter(logged.value)
        is_lost = (letter.partition, letter.offset, letter.item) in self._lost
        left = self.leftovers.letter(letter)
        if is_lost or self._erased.is_in(letter.detail):
            left = replace(left, detail="")
        return None if left == letter else left

    def _task(self, logged: Logged) -> Message | None:
        task = decode_task(logged.value)
        context = redact_context(task.context, task.url, self._erased)
        return None if context == task.context else replace(task, context=context)

    def _report(self, logged: Logged) -> Message | None:
        if not isinstance(report := decode_node_message(logged.value), Report):
            return None
        left = redact_finding(report.finding, self._erased)
        return None if left == report.finding else replace(report, finding=left)

    def _is_readable(self, logged: Logged) -> bool:
        return (logged.partition, logged.offset) not in self._unreadable

    def _scan(self, topic: Topic, searched: Offsets, progress: Progress) -> Iterator[Logged]:
        """Reads from the offsets `searched` to the end, and moves them there."""
        pipeline = self._pipeline
        starts = pipeline.retry(partial(pipeline.admin.starts, topic))
        starts = {number: max(start, searched.get(number, 0)) for number, start in starts.items()}
        ends = pipeline.retry(partial(pipeline.admin.ends, topic))
        bar = progress.add_task(f"Searching {topic.name}", total=Lag(starts, ends).messages)
        for logged in scan(pipeline.settings.kafka, pipeline.admin, topic, starts, ends):
            yield logged
            progress.advance(bar)
        progress.remove_task(bar)
        searched.update(ends)
