"""`erase` takes its posts out of the alerts that still wait."""

from datetime import UTC, datetime

from moodtide.alerts.message import Alert, Line, Payload, QuotedPost, ToldEvent
from moodtide.alerts.outbox import FILE_NAME, Outbox
from moodtide.alerts.triggers import Mark, Trigger
from moodtide.alerts.wording import worded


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


def test_it_loses_its_headline_and_sentences_since_any_post_may_have_given_them(tmp_path):
    now = datetime(2026, 8, 19, tzinfo=UTC)
    told = dict.fromkeys(("headline", "summary"), "zqx") | {"viewpoints": ("zqx",)}
    times = dict.fromkeys(("began_at", "detected_at"), now)
    size = {"documents": 9, "voices": 9, "has_grown": False}
    event = ToldEvent(id="1", state="emerging", emotion=None, **told, **times, **size)
    facts = Payload(id="1", kind="story", watch="all", start=now, end=now, event=event)
    alert = worded(Trigger(kind="story", mark=Mark(topic="story", start=0, end=1)), facts, "en")
    assert alert.text(2048).count("zqx") == 3
    with Outbox.open(tmp_path) as outbox:
        outbox.record({}, {"team": alert}, 0)
        outbox.unquote(lambda _: False)
        (waiting,) = outbox.waiting()
    assert waiting.alert.text(2048) == "Moodtide | all documents: new event\nID 1"
    assert b"zqx" not in (tmp_path / FILE_NAME).read_bytes()
