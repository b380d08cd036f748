"""The ways in which Weibo says no, or says that there is nothing."""

import re

from producers.sources.parsed import Parsed, Verdict
from producers.sources.urls import host_of
from producers.sources.values import excerpt, read_text
from producers.sources.weibo.posts import Json, member

LOGIN_HOSTS = ("passport.weibo.com", "passport.weibo.cn", "login.sina.com.cn")

_LOGIN_PATH = re.compile(r"/(?:login\.php|newlogin)$")
_LOGIN_PAGE = re.compile(rb"Sina Visitor System|passport\.weibo\.(?:com|cn)/(?:visitor|sso|signin)")
_CAPTCHA = re.compile("geetest|captcha")
_TOO_OFTEN = re.compile("频繁|频次")
_NOTHING_THERE = re.compile("还没有|暂无|没有更多|快来发表|不存在|已被.{0,4}删除|查看权限")
_BY_STATUS = {
    401: Verdict.LOGIN_EXPIRED,
    **dict.fromkeys((403, 414, 418, 429, 503), Verdict.THROTTLED),
}
_BY_ERROR_CODE = {
    # The token is missing, is not good for this call, has expired or was revoked.
    **dict.fromkeys(("10005", "10006", "10014"), Verdict.LOGIN_EXPIRED),
    **dict.fromkeys(("21315", "21316", "21317", "21319", "21327", "21332"), Verdict.LOGIN_EXPIRED),
    **dict.fromkeys(("10004", "10009", "10022", "10023", "10024"), Verdict.THROTTLED),
    "20101": Verdict.END_OF_LIST,  # no such post
}


def refusal_by_address(url: str) -> Parsed | None:
    place = url.partition("?")[0]
    if _CAPTCHA.search(place):
        return Parsed(Verdict.CAPTCHA, "Weibo sent us to a captcha")
    if host_of(url) in LOGIN_HOSTS or _LOGIN_PATH.search(place):
        return Parsed(Verdict.LOGIN_EXPIRED, "Weibo sent us to its login page")
    return None


def refusal_by_status(status: int) -> Parsed | None:
    if status == 432:
        return Parsed(Verdict.LOGIN_EXPIRED, "HTTP 432: no valid cookie, or risk control")
    if status in (200, 203):
        return None
    return Parsed(_BY_STATUS.get(status, Verdict.UNRECOGNISED), f"HTTP {status}")


def refusal_in_payload(payload: Json) -> Parsed | None:
    """Returns None for a failure that it does not know, so that the status can explain it."""
    if not is_failure(payload):
        return None
    message = _message(payload)
    if _CAPTCHA.search(read_text(payload.get("url")).partition("?")[0]):
        return Parsed(Verdict.CAPTCHA, "Weibo asks for a captcha")
    if read_text(payload.get("ok")) == "-100":
        return Parsed(Verdict.LOGIN_EXPIRED, "Weibo asks for a login")
    if verdict := _BY_ERROR_CODE.get(code := read_text(payload.get("error_code"))):
        return Parsed(verdict, f"Weibo's error {code}, {excerpt(message)}")
    if _TOO_OFTEN.search(message):
        return Parsed(Verdict.THROTTLED, f"Weibo says {excerpt(message)}")
    return None


def is_failure(payload: Json) -> bool:
    return payload.get("ok", 1) not in (1, "1") or bool(payload.get("error_code"))


def other_failure(payload: Json) -> Parsed:
    """Tells an empty list from an unknown failure. The strategy detects disguised throttling."""
    message = _message(payload)
    is_bare = payload in ({"ok": 0}, {"ok": 0, "msg": ""})  # how the mobile comments end
    if is_bare or _NOTHING_THERE.search(message) or member(payload, "data").get("cards") == []:
        return Parsed(Verdict.END_OF_LIST)
    code = read_text(payload.get("error_code") or payload.get("ok"))
    return Parsed(Verdict.UNRECOGNISED, f"Weibo says {excerpt(message)}, with code {excerpt(code)}")


def strange_page(body: bytes, fault: str) -> Parsed:
    if _LOGIN_PAGE.search(body):
        return Parsed(Verdict.LOGIN_EXPIRED, "Weibo answered with its login page")
    return Parsed(Verdict.UNRECOGNISED, fault)


def _message(payload: Json) -> str:
    return read_text(payload.get("msg") or payload.get("message") or payload.get("error"))
