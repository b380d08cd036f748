"""Searches every file of a project, inside Kafka's and ClickHouse's compression too."""

import json
import struct

import cramjam
import lz4.block
from aiokafka.record.memory_records import MemoryRecords

_BLOCK = struct.Struct("<16xBII")  # a checksum, the method, and the packed and unpacked sizes
_UNPACK = {
    0x02: lambda data, size: data,
    0x82: lambda data, size: lz4.block.decompress(data, size),
    0x90: lambda data, size: bytes(cramjam.zstd.decompress(data)),
}


def holders(folder, *texts):
    """The files that hold any of the texts, as they are or as JSON escapes them."""
    spellings = {one.encode() for text in texts for one in (text, json.dumps(text)[1:-1])}
    found = []
    for path in sorted(folder.rglob("*")):
        try:
            if path.is_file() and not path.is_symlink():
                content = _content(path)
                if any(spelling in content for spelling in spellings):
                    found.append(path.relative_to(folder).as_posix())
        except FileNotFoundError:  # a server that runs has removed it
            pass
    return found


def _content(path):
    raw = path.read_bytes()
    if "kafka/data/" in path.as_posix() and ".log" in path.suffixes:
        return raw + b"".join(_values(raw))
    if "clickhouse" in path.parts and path.suffix in (".bin", ".cidx"):
        return raw + b"".join(_blocks(raw))
    return raw


def _values(raw):
    batches = MemoryRecords(raw)
    while batch := batches.next_batch():
        assert batch.validate_crc()
        yield from (record.value or b"" for record in batch)


def _blocks(raw):
    at = 0
    while at < len(raw):
        method, packed, size = _BLOCK.unpack_from(raw, at)
        yield _UNPACK[method](raw[at + _BLOCK.size : at + 16 + packed], size)
        at += 16 + packed
