"""What each kind of webhook is sent, and what its answer means."""

import hmac
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from moodtide.alerts.message import Alert
from schemas.settings.alerts import RouteType

WECOM_BYTES = 2048
# DingTalk and Feishu take 20,000 bytes of JSON, in which quotes and backslashes are doubled.
TEXT_BYTES = 9800
_LONGEST_WAIT_SECONDS = 3600
_WORTH_REPEATING = (408, 425, 429)
# Vendors add codes for their limits, and Feishu's 9499 is also its code for a bad request.
_SLOW_DOWN = re.compile(r"too many (request|message)|too fast|freq|over limit|限流|频率|频繁", re.I)
_SLOW_DOWN_SECONDS = 60


class Failure(NamedTuple):
    reason: str
    is_refusal: bool = False  # it will recur until somebody mends the route
    wait_seconds: float = 0  # that the whole route is asked for
    is_partial: bool = False  # some have the message, so it is not sent again


@dataclass(frozen=True)
class Request:
    body: bytes
    query: dict[str, str] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)


class Rate(NamedTuple):
    messages: int
    seconds: float


@dataclass(frozen=True)
class Vendor:
    request: Callable[[Alert, str, float], Request]  # given the secret and the time
    verdict_keys: tuple[str, ...]  # of the answer's JSON. Zero means accepted
    rate: Rate
    waits: dict[int, float]  # the codes that mean "later", and how much
    always_answers: bool = True  # with a verdict, so that a page without one is from elsewhere

    def failure(self, status: int, retry_after: str, body: bytes) -> Failure | None:
        answer = _json_object(body)
        code = next((answer[key] for key in self.verdict_keys if key in answer), None)
        said = answer.get("errmsg") or answer.get("msg") or "no reason given"
        if code not in (None, 0, "0") and status < 500:
            wait = self.waits.get(code) if isinstance(code, int) else None
            if wait is None and (status == 429 or _SLOW_DOWN.search(str(said))):
                wait = _SLOW_DOWN_SECONDS
            return Failure(f"code {code}: {said}", wait is None, wait or 0)
        if 300 <= status < 400:
            return Failure(f"HTTP {status}, a redirect, which is not followed", is_refusal=True)
        if not 200 <= status < 300:
            asked = float(retry_after) if retry_after.isdecimal() else 0
            is_refusal = status < 500 and status not in _WORTH_REPEATING
            return Failure(f"HTTP {status}", is_refusal, min(asked, _LONGEST_WAIT_SECONDS))
        if code is None and self.always_answers:
            return Failure(f"HTTP {status}, but not the answer of this type of route", True)
        return None


def _wecom(alert: Alert, _secret: str, _now: float) -> Request:
    return Request(
        msgspec.json.encode({"msgtype": "text", "text": {"content": alert.text(WECOM_BYTES)}})
    )


def _dingtalk(alert: Alert, secret: str, now: float) -> Request:
    body = msgspec.json.encode({"msgtype": "text", "text": {"content": alert.text(TEXT_BYTES)}})
    stamp = str(int(now * 1000))
    signed = {"timestamp": stamp, "sign": _signature(secret, f"{stamp}\n{secret}")}
    return Request(body, query=signed if secret else {})


def _feishu(alert: Alert, secret: str, now: float) -> Request:
    body = {"msg_type": "text", "content": {"text": alert.text(TEXT_BYTES)}}
    stamp = str(int(now))
    signed = {"timestamp": stamp, "sign": _signature(f"{stamp}\n{secret}", "")}
    return Request(msgspec.json.encode(body | signed if secret else body))


def _webhook(alert: Alert, secret: str, _now: float) -> Request:
    told = {"title": alert.title, "text": alert.text(TEXT_BYTES)}
    body = msgspec.json.encode(msgspec.to_builtins(alert.facts) | told)
    headers = {"Idempotency-Key": alert.facts.id}
    if secret:
        digest = hmac.digest(secret.encode(), body, "sha256")
        headers["X-Moodtide-Signature"] = f"sha256={digest.hex()}"
    return Request(body, headers=headers)


def _signature(key: str, message: str) -> str:
    return b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


def _json_object(body: bytes) -> dict[str, object]:
    try:
        return msgspec.json.decode(body, type=dict[str, object])
    except (ValueError, RecursionError):
        return {}


VENDORS: dict[RouteType, Vendor] = {
    "wecom": Vendor(_wecom, ("errcode",), Rate(20, 61), {-1: 0, 45009: 60, 45033: 5}),
    # One message too many shuts a DingTalk bot for ten minutes.
    "dingtalk": Vendor(
        _dingtalk,
        ("errcode",),
        Rate(20, 61),
        {-1: 0} | dict.fromkeys([90030, 130101, 410100, 660026], 610),
    ),
    # Feishu takes 5 a second and 100 a minute.
    "feishu": Vendor(_feishu, ("code", "StatusCode"), Rate(5, 3.1), {11232: 60}),
    "webhook": Vendor(_webhook, ("errcode",), Rate(10, 1), {}, always_answers=False),
}
