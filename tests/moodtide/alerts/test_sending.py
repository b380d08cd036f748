"""The routes, against webhooks on loopback."""

import hmac
import logging
from base64 import b64encode
from collections import Counter
from pathlib import Path
from threading import Event

import pytest

from moodtide.alerts.courier import Courier, delivering
from moodtide.alerts.message import Line
from moodtide.alerts.outbox import FILE_NAME, Outbox
from moodtide.alerts.sending import Sender
from schemas.errors import InputError
from schemas.settings.alerts import Route
from tests.moodtide.alerts.support import NASTY, TOKEN, alert
from tests.support.commands import eventually

KEY = "SEC-signing-key"
TYPES = ["wecom", "dingtalk", "feishu", "webhook", "apprise"]


def sender(url, type_="wecom", name="team", signed=False, seconds=60):
    route = Route(
        name=name, type=type_, url_env="URL", secret_env="KEY" * signed, timeout_seconds=seconds
    )
    url = url.replace("http:", "json:") if type_ == "apprise" else url
    return Sender(route, Path(), {"URL": url, "KEY": KEY})


def refusal(type_, code, text="no"):
    code_key, text_key = ("code", "msg") if type_ == "feishu" else ("errcode", "errmsg")
    return 200, {code_key: code, text_key: text}


def queue(outbox, ids, route="team"):
    for id_ in ids:
        outbox.record({}, {route: alert(id_)}, 0)


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now

    def run(self, courier, seconds):
        for _ in range(seconds):
            while courier.step():
                pass
            self.now += 1


def signature(key, message):
    return b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


def test_wecom_is_sent_plain_text(hook):
    assert sender(hook.url).send(alert()) is None
    content = "Moodtide｜手机\n太气人了\nhttps://a.test/1\nID a1"
    assert hook.received[0].json == {"msgtype": "text", "text": {"content": content}}
    assert hook.received[0].query == {"key": TOKEN}


def test_dingtalk_is_signed_in_the_query(hook):
    assert sender(hook.url, "dingtalk", signed=True).send(alert()) is None
    query = hook.received[0].query
    assert (query["key"], len(query["timestamp"])) == (TOKEN, 13)
    assert query["sign"] == signature(KEY, f"{query['timestamp']}\n{KEY}")


def test_feishu_is_signed_in_the_body(hook):
    hook.script.append((200, {"StatusCode": 0}))
    assert sender(hook.url, "feishu", signed=True).send(alert()) is None
    body = hook.received[0].json
    assert (body["msg_type"], len(body["timestamp"])) == ("text", 10)
    assert body["sign"] == signature(f"{body['timestamp']}\n{KEY}", "")


def test_a_plain_webhook_gets_the_facts_the_id_and_a_signature(hook):
    hook.script.append((204, b""))
    assert sender(hook.url, "webhook", signed=True).send(alert()) is None
    (got,) = hook.received
    assert (got.json["id"], got.json["watch"], got.headers["Idempotency-Key"]) == (
        "a1",
        "手机",
        "a1",
    )
    assert got.json["start"] == "2025-03-01T00:00:00+08:00"
    digest = hmac.digest(KEY.encode(), got.body, "sha256").hex()
    assert got.headers["X-Moodtide-Signature"] == f"sha256={digest}"


@pytest.mark.parametrize("type_", TYPES)
def test_no_text_mentions_anybody_or_outgrows_the_limit(hook, type_):
    lines = [Line(NASTY), *(Line('"\\气😡' * 9000, f"https://a.test/{n}") for n in range(3))]
    assert sender(hook.url, type_).send(alert(lines=lines)) is None
    (got,) = hook.received
    assert not set("@<>") & set(got.body.decode())
    assert "＜script＞\"'\\＜/script＞ ＠all" in got.text
    assert all(f"\nhttps://a.test/{n}\n" in got.text for n in range(3))
    assert got.id == "a1"
    if type_ == "wecom":
        assert 2000 < len(got.text.encode()) <= 2048
    elif type_ in ("dingtalk", "feishu"):
        assert len(got.body) <= 20_000


@pytest.mark.parametrize("type_", TYPES)
def test_no_redirect_is_followed(new_hook, type_):
    hook, elsewhere = new_hook(), new_hook()
    hook.script.append((307, b"", {"Location": elsewhere.url}))
    assert "307" in sender(hook.url, type_).send(alert()).reason
    assert elsewhere.received == []


@pytest.mark.parametrize("body", [b"<html>Sign in to the Wi-Fi</html>", b"{}", b"[0]", b"\xff"])
def test_a_page_with_no_verdict_is_no_acceptance(hook, body):
    hook.script.append((200, body))
    assert sender(hook.url).send(alert()).is_refusal


@pytest.mark.parametrize("type_", TYPES)
def test_every_alert_arrives_and_only_a_lost_reply_repeats_one(hook, outbox, type_):
    hook.script += [(500, b"oops"), "drop", (429, b""), (404, b""), (502, b"")]
    if type_ != "apprise":
        hook.script += [refusal(type_, 310000), refusal(type_, -1)]
    queue(outbox, ids := ["a1", "a2", "a3"])
    clock = Clock()
    clock.run(Courier(sender(hook.url, type_), outbox, clock), 60)
    assert Counter(hook.shown) == Counter([*ids, hook.received[1].id])
    assert outbox.waiting() == []


@pytest.mark.parametrize("type_", ["wecom", "apprise"])
def test_a_server_that_hangs_is_given_up_and_tried_again(hook, outbox, type_):
    hook.otherwise, answer = "hang", hook.otherwise
    queue(outbox, ["a1"])
    clock = Clock()
    assert Courier(sender(hook.url, type_, seconds=0.2), outbox, clock).step()
    assert outbox.waiting()[0].failure.startswith("failed: ")
    hook.otherwise = answer
    clock.run(Courier(sender(hook.url, type_), outbox, clock), 3)
    assert (set(hook.shown), outbox.waiting()) == ({"a1"}, [])


def test_a_route_that_hangs_holds_up_no_other(new_hook, outbox):
    stuck, well = new_hook(), new_hook()
    stuck.otherwise = "hang"
    for route in ("stuck", "well"):
        queue(outbox, ["a1", "a2"], route)
    senders = [sender(stuck.url, name="stuck", seconds=290), sender(well.url, name="well")]
    with delivering(senders, outbox, Event()):
        try:
            eventually(lambda: stuck.received and len(well.shown) == 2)
            assert (stuck.shown, well.shown) == (["a1"], ["a1", "a2"])
        finally:
            stuck.closing.set()


def test_a_refused_alert_is_kept_and_named_and_holds_up_no_other(hook, outbox, caplog, tmp_path):
    hook.script.append(refusal("dingtalk", 310000, f"keywords not in content: {hook.url} {KEY}"))
    queue(outbox, ["a1", "a2"])
    courier = Courier(sender(hook.url, "dingtalk", signed=True), outbox, Clock())
    assert courier.step()
    assert courier.step()
    assert hook.shown == ["a2"]
    (kept,) = outbox.waiting()
    assert kept.failure == "needs mending: code 310000: keywords not in content: … …"
    assert f"team {kept.failure}" in caplog.text
    stored = (tmp_path / FILE_NAME).read_bytes()
    assert TOKEN.encode() not in stored
    assert KEY.encode() not in stored


def test_twenty_a_minute_at_most(hook, outbox):
    queue(outbox, [f"a{n}" for n in range(22)])
    courier = Courier(sender(hook.url), outbox, clock := Clock())
    clock.run(courier, 61)
    assert len(hook.shown) == 20
    clock.run(courier, 1)
    assert hook.shown == [f"a{n}" for n in range(22)]


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [(refusal("dingtalk", 130101), 610), ((429, b"", {"Retry-After": 90}), 90)],
)
def test_the_whole_route_waits_when_it_is_asked_to(hook, outbox, answer, seconds):
    hook.script.append(answer)
    queue(outbox, ["a1", "a2"])
    courier = Courier(sender(hook.url, "dingtalk"), outbox, clock := Clock())
    clock.run(courier, seconds)
    assert len(hook.received) == 1
    clock.run(courier, 1)
    assert sorted(hook.shown) == ["a1", "a2"]


def test_a_file_is_read_at_each_attempt(hook, tmp_path):
    of_file = Sender(Route(name="team", type="wecom", url_file="url.txt"), tmp_path, {})
    assert "cannot read the file in url_file" in of_file.send(alert()).reason
    (tmp_path / "url.txt").write_text(f"file:///{TOKEN}")
    assert "does not start with https://" in of_file.send(alert()).reason
    (tmp_path / "url.txt").write_text(f'"{hook.url}"\r\n', encoding="utf-8-sig")
    assert of_file.send(alert()) is None


def test_apprise_never_tells_an_address(caplog):
    caplog.set_level(logging.DEBUG)
    failure = sender(f"nonsense://{TOKEN}/{TOKEN}", "apprise").send(alert())
    assert failure.reason == "Apprise does not understand its address"
    assert TOKEN not in caplog.text


def test_a_broken_outbox_is_named_and_left_alone(tmp_path):
    (tmp_path / FILE_NAME).write_text("no database, " * 20)
    with pytest.raises(InputError, match="Move it away"), Outbox.open(tmp_path):
        pass
    assert (tmp_path / FILE_NAME).read_text() == "no database, " * 20
