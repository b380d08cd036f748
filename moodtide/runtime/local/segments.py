"""Replaces the values of records in one of Kafka's segment files, and keeps all else as it is.

The format is that of https://kafka.apache.org/documentation/#recordbatch.
"""

import struct
from collections.abc import Callable, Iterator
from typing import BinaryIO

import cramjam
from aiokafka.record.util import calc_crc32c

# Given a record's offset and value, returns the value that it is to have.
Edit = Callable[[int, bytes], bytes]

_FRAME = struct.Struct(">qi")  # the first offset, and the length of what follows
# From the end of the frame.
_CHECKSUM = slice(5, 9)
_CODEC = 10
_LAST_DELTA = slice(11, 15)
_RECORDS = 49
_ZSTD = 4  # Moodtide's producers use this or none


def rewritten(segment: BinaryIO, touches: Callable[[range], bool], edit: Edit) -> Iterator[bytes]:
    """Yields the new file. Only the batches whose offsets the edit `touches` are opened."""
    while len(frame := segment.read(_FRAME.size)) == _FRAME.size:
        first, length = _FRAME.unpack(frame)
        batch = segment.read(max(length, 0))
        if len(batch) < max(length, _RECORDS):  # a write that a crash cut off, as Kafka will find
            return
        if touches(range(first, first + int.from_bytes(batch[_LAST_DELTA]) + 1)):
            batch = _edited_batch(batch, first, edit)
        yield _FRAME.pack(first, len(batch)) + batch


def _edited_batch(batch: bytes, first: int, edit: Edit) -> bytes:
    is_packed, records = batch[_CODEC] & 7 == _ZSTD, batch[_RECORDS:]
    if is_packed:
        records = bytes(cramjam.zstd.decompress(records))
    records = b"".join(_edited_records(records, first, edit))
    if is_packed:
        records = bytes(cramjam.zstd.compress(records, 3))
    checked = batch[_CHECKSUM.stop : _RECORDS] + records
    return batch[: _CHECKSUM.start] + int(calc_crc32c(checked)).to_bytes(4) + checked


def _edited_records(records: bytes, first: int, edit: Edit) -> Iterator[bytes]:
    end = 0
    while end < len(records):
        length, start = _read_varint(records, end)
        end = start + length
        _, at = _read_varint(records, start + 1)  # its time, after a byte of attributes
        delta, at = _read_varint(records, at)
        key_length, at = _read_varint(records, at)
        value_at = at + max(key_length, 0)
        value_length, at = _read_varint(records, value_at)
        record = records[start:end]
        if value_length > 0:
            value = edit(first + delta, records[at : at + value_length])
            headers = records[at + value_length : end]
            record = records[start:value_at] + _varint(len(value)) + value + headers
        yield _varint(len(record)) + record


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    """Seven bits a byte, the lowest first, with the sign in the lowest. Gives its end too."""
    number = shift = 0
    while True:
        byte, at = data[at], at + 1
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return (number >> 1) ^ -(number & 1), at
        shift += 7


def _varint(length: int) -> bytes:
    number, spelled = length << 1, bytearray()
    while number >= 0x80:
        spelled.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*spelled, number])
