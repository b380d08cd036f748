"""`erase` takes its posts out of the alerts that still wait."""

from datetime import UTC, datetime

from moodtide.alerts.message import Alert, Line, Payload, QuotedPost
from moodtide.alerts.outbox import FILE_NAME, Outbox


def test_a_waiting_alert_keeps_all_but_the_erased_post(tmp_path):
    now = datetime(2026, 8, 19, tzinfo=UTC)
    gone, kept = (QuotedPost(id=text, posted_at=now, text=text, url="") for text in ("zqx", "别的"))
    facts = Payload(id="1", kind="turn", start=now, end=now, posts=(gone, kept))
    lines = Line("标题"), Line("▸ 08-19 00:00 zqx"), Line("▸ 08-19 00:00 别的")
    with Outbox.open(tmp_path) as outbox:
        outbox.record({}, {"team": Alert(facts, lines)}, 0)
        outbox.unquote(lambda post: post == gone)
        (waiting,) = outbox.waiting()
    assert (waiting.alert.facts.posts, waiting.alert.lines) == ((kept,), lines[::2])
    assert b"zqx" not in (tmp_path / FILE_NAME).read_bytes()
