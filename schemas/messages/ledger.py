"""The ledger: the log's copy of what no replay could work out from the pages."""

import msgspec

from schemas.messages.codec import Decoder, Message
from schemas.messages.topics import FOR_EVER, Topic
from schemas.settings.project import KafkaSettings

Row = tuple[str | int, ...]


class LedgerEntry(Message, frozen=True, kw_only=True, tag="ledger-entry/1"):
    """Adds to the entries before it. Reading one twice changes nothing."""

    salt: str = ""  # of authors' hashes, in hex; the latest counts
    erased: dict[str, list[Row]] = msgspec.field(default_factory=dict)  # rows, by table
    switch: int = 0  # of generations; the highest says which imports are withdrawn
    withdrawn: frozenset[str] = frozenset()


decode_entry: Decoder[LedgerEntry] = Decoder(LedgerEntry)


def ledger_topic(kafka: KafkaSettings) -> Topic:
    return Topic(f"{kafka.prefix}.ledger", 1, FOR_EVER)
