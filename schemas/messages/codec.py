"""The wire format: MessagePack maps, tagged `name/version`.

A field may be added with a default. Any other change is a new version with a class of its own,
and the old class stays, because a replay reads old bytes.
"""

from typing import Generic, TypeVar

import msgspec

from schemas.errors import BadPageError

T = TypeVar("T")


class Message(msgspec.Struct, frozen=True, kw_only=True, tag_field="schema"):
    """Subclasses give their tag, such as `tag="notice/1"`."""


def encode(message: Message) -> bytes:
    return msgspec.msgpack.encode(message)


class Decoder(Generic[T]):
    """Reads the messages of one topic. `accepted` is a message class, or a union of them."""

    def __init__(self, accepted: object) -> None:
        self._decoder: msgspec.msgpack.Decoder[T] = msgspec.msgpack.Decoder(accepted)

    def __call__(self, raw: bytes | None) -> T:
        try:
            return self._decoder.decode(raw or b"")
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadPageError(f"not a message of a known version: {error}") from error
