"""The release's own code wrote this alerts.sqlite: an alert that failed once, and two marks."""

import lzma
from pathlib import Path

from moodtide.alerts.outbox import FILE_NAME, Outbox
from moodtide.alerts.triggers import Memory, story_mark

FROZEN = Path(__file__).with_name("outboxes") / "12f1a61.sqlite.xz"
TEXT = """\
Moodtide | phones: volume peaked (confirmed)
08-17 09:00–10:00: volume 120 an hour, usually 20 an hour
The episode: 08-17 09:00–10:00
Words: 手机壳 发热
Hashtags: #手机壳发热#
▸ 08-17 09:00 手机壳烫手
https://example.org/1
ID 0123456789abcdef"""


def test_what_waited_is_still_sent_and_what_was_told_is_no_news(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(lzma.decompress(FROZEN.read_bytes()))
    with Outbox.open(tmp_path) as outbox:
        (waiting,) = outbox.waiting()
        assert waiting.alert.text(2048) == TEXT
        assert (waiting.attempts, waiting.failure) == (1, "failed: no answer in time")
        now = int(waiting.queued_at) + 60
        assert outbox.next_due("team", now) == waiting
        memory = Memory(outbox.marks("team"), now)
        assert [mark.topic for mark in memory.marks] == ["episode", "story"]
        assert memory.note(story_mark("phones", (now, now + 1), ["手机壳", "发热"]))

        assert outbox.briefed("team", now).days == []
        outbox.note_sent("team", waiting.alert, now)
        outbox.unquote(lambda _: True)
    with Outbox.open(tmp_path) as outbox:
        assert [sent.title for sent in outbox.sent()] == [TEXT.partition("\n")[0]]
    assert "烫手".encode() not in (tmp_path / FILE_NAME).read_bytes()
