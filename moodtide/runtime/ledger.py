"""Keeps the ledger the same in Kafka and in ClickHouse."""

import time
from collections.abc import Sequence
from contextlib import closing

from confluent_kafka import KafkaError, Producer

from producers.kafka.admin import TIMEOUT_SECONDS, KafkaAdmin
from producers.kafka.clients import client_config, new_reader, read, run_callbacks
from schemas.errors import BadPageError, ServiceAwayError, ServiceError
from schemas.messages.codec import encode
from schemas.messages.ledger import LedgerEntry, decode_entry, ledger_topic
from schemas.messages.pages import MAX_MESSAGE_BYTES
from schemas.settings.project import KafkaSettings
from streams.store.generations import Catalogue
from streams.store.ledger import Ledger, recover, stored_ledger

_POLL_SECONDS = 0.2


class Bookkeeper:
    """Every call raises `ServiceAwayError` when worth repeating."""

    def __init__(self, kafka: KafkaSettings, admin: KafkaAdmin, catalogue: Catalogue) -> None:
        self._kafka, self._admin, self._catalogue = kafka, admin, catalogue
        self.topic = ledger_topic(kafka)
        self._mark: object = None  # as of the last `reconcile`. The ledger itself may be large.

    def reconcile(self) -> Ledger:
        """The log is read first, so that it is ahead only if ClickHouse has lost something."""
        logged = self._read()
        stored = stored_ledger(self._catalogue)
        recover(self._catalogue, stored, logged)
        if entries := list(stored.beyond(logged)):
            self._write(entries)
        for entry in entries:
            logged.add(entry)
        self._mark = logged.mark
        return logged

    def log_changes(self) -> None:
        """Asks Kafka nothing unless ClickHouse has news."""
        catalogue = self._catalogue
        if self._mark and catalogue.exists() and stored_ledger(catalogue).mark != self._mark:
            self.reconcile()

    def _read(self) -> Ledger:
        ledger, end = Ledger(), self._admin.ends(self.topic)[0]
        position = self._admin.starts(self.topic)[0]
        if position >= end:
            return ledger
        with closing(new_reader(self._kafka, self.topic, 0, position)) as reader:
            heard_at = time.monotonic()
            while position < end:
                for message in read(reader, _POLL_SECONDS):
                    try:
                        ledger.add(decode_entry(message.value()))
                    except BadPageError as error:  # passing over it could bring a document back
                        raise ServiceError(
                            f"The topic {self.topic.name} holds an entry that this release cannot "
                            "read. If a newer Moodtide wrote it, install that one."
                        ) from error
                    position, heard_at = (message.offset() or 0) + 1, time.monotonic()
                if time.monotonic() - heard_at > TIMEOUT_SECONDS:
                    raise self._away("reading timed out")
        return ledger

    def _write(self, entries: Sequence[LedgerEntry]) -> None:
        """Unlike `publish` it gives up, and it needs no idempotence, which is slow to start."""
        failures: list[KafkaError | None] = []
        config = {
            "acks": "all",
            "delivery.timeout.ms": 2000 * TIMEOUT_SECONDS,
            "message.max.bytes": MAX_MESSAGE_BYTES,
        }
        producer = Producer(client_config(self._kafka) | config)
        for entry in entries:
            producer.produce(
                self.topic.name,
                encode(entry),
                partition=0,
                on_delivery=lambda error, _: failures.append(error),
            )
        while len(failures) < len(entries):
            run_callbacks(producer, _POLL_SECONDS)
        for failure in filter(None, failures):
            if failure.code() == KafkaError.TOPIC_AUTHORIZATION_FAILED:
                raise ServiceError(f"Kafka at {self._kafka.servers} refuses us: {failure.str()}")
            raise self._away(failure.str())

    def _away(self, reason: str) -> ServiceAwayError:
        where = f"Kafka at {self._kafka.servers}"
        return ServiceAwayError("Kafka", f"{where} does not serve {self.topic.name}: {reason}")
