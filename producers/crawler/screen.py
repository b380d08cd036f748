"""Keeps erased text that a site still serves from entering the log again."""

import asyncio
from array import array
from threading import Event

from confluent_kafka import Message

from producers.kafka.admin import KafkaAdmin
from producers.kafka.clients import new_reader, read
from producers.sources.erased import Erased
from producers.sources.redaction.contexts import redact_finding
from producers.sources.redaction.pages import Redactor
from schemas.messages.crawl import Finding, Outcome
from schemas.messages.ledger import decode_entry, ledger_topic
from schemas.messages.pages import FetchedPage
from schemas.retry import StoppedError, retry_until_available
from schemas.settings.project import Settings

POLL_SECONDS = 0.2

Examined = tuple[Finding, FetchedPage | None]


class Screen:
    """A node cannot ask ClickHouse, so it follows the ledger's copy of the erasure lists."""

    def __init__(self, settings: Settings, admin: KafkaAdmin, stop: Event) -> None:
        topic = ledger_topic(settings.kafka)
        self._settings, self._erased = settings.analysis, Erased()
        retry_until_available(lambda: admin.create_missing([topic]), stop)
        self._position = retry_until_available(lambda: admin.starts(topic), stop)[0]
        end = retry_until_available(lambda: admin.ends(topic), stop)[0]
        self._reader = new_reader(settings.kafka, topic, 0, self._position)
        while self._position < end:
            if stop.is_set():
                self.close()
                raise StoppedError
            self._learn(read(self._reader, POLL_SECONDS))

    def close(self) -> None:
        self._reader.close()

    async def passed(self, finding: Finding, page: FetchedPage | None) -> Examined:
        while messages := read(self._reader, 0):
            self._learn(messages)
        if self._erased.is_empty:
            return finding, page
        return await asyncio.to_thread(self._redacted, finding, page)

    def _redacted(self, finding: Finding, page: FetchedPage | None) -> Examined:
        """Only a page that the sandbox has read is parsed here."""
        if page:
            redactor = Redactor(self._erased, self._settings)
            left, _ = redactor.redact(page, readable=finding.outcome == Outcome.FETCHED)
            assert isinstance(left, FetchedPage)
            page = left
        return redact_finding(finding, self._erased), page

    def _learn(self, messages: list[Message]) -> None:
        if not messages:
            return
        lists = [decode_entry(message.value()).erased for message in messages]

        def listed(table: str) -> list[str | int]:
            return [row[0] for rows in lists for row in rows.get(table, ())]

        known = self._erased
        self._erased = Erased(
            {*known.ids, *map(str, listed("erased_ids"))},
            max([known.before, *map(int, listed("erased_before"))]),
            array("Q", sorted([*known.digests, *map(int, listed("erased_texts"))])),
        )
        self._position = (messages[-1].offset() or 0) + 1
