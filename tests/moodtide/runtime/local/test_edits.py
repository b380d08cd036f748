"""Edits to Kafka's files, written and read back by another implementation of their format."""

from unittest.mock import Mock

import pytest
from aiokafka.record.default_records import DefaultRecordBatchBuilder
from aiokafka.record.memory_records import MemoryRecords

from moodtide.runtime.local import edits
from moodtide.runtime.local.edits import Edit, Edits


def batch(first, values, codec):
    builder = DefaultRecordBatchBuilder(2, codec, False, -1, -1, -1, 1 << 20)
    for delta, value in enumerate(values):
        builder.append(delta, 1000 + delta, b"key" if delta else None, value, [("h", b"v")])
    return first.to_bytes(8) + bytes(builder.build())[8:]


def records(log):
    found = []
    for segment in sorted(log.glob("*.log")):
        batches = MemoryRecords(segment.read_bytes())
        while one := batches.next_batch():
            assert one.validate_crc()
            found += [(r.offset, r.timestamp, r.key, r.headers, r.value) for r in one]
    return found


@pytest.mark.parametrize("codec", [0, 4])
def test_only_the_values_that_were_read_change_even_if_it_is_cut_off(tmp_path, monkeypatch, codec):
    log = tmp_path / "data/pages-0"
    log.mkdir(parents=True)
    old = b"old" * 100
    (log / f"{0:020}.log").write_bytes(batch(0, [old, None], codec) + batch(2, [old] * 2, codec))
    (log / f"{4:020}.log").write_bytes(batch(4, [old] * 2, codec) + batch(6, [old], codec)[:-9])
    (log / f"{4:020}.index").touch()
    before, new = records(log), {0: b"", 3: b"new" * 9000, 5: b"new"}
    waiting = Edits(tmp_path)
    stale = [Edit("pages", 0, 2, b"of another log", b"x"), Edit("gone", 0, 0, old, b"x")]
    waiting.leave([*(Edit("pages", 0, offset, old, new[offset]) for offset in new), *stale])
    assert old not in (tmp_path / "edits.sqlite").read_bytes()

    syncs = iter(range(2))
    with monkeypatch.context() as patch:
        patch.setattr(edits, "_sync", lambda _: next(syncs))
        with pytest.raises(StopIteration):
            waiting.apply()
        patch.setattr(edits.os, "fsync", Mock(side_effect=OSError("No space left on device")))
        with pytest.raises(OSError, match="No space"):
            waiting.apply()
    assert not (tmp_path / "segment.new").exists()
    waiting.apply()

    assert records(log) == [(*one[:4], new.get(one[0], one[4])) for one in before]
    assert {path.suffix for path in tmp_path.rglob("*.*")} == {".log"}
