import json

import pytest

from moodtide.alerts.vendors import VENDORS


@pytest.mark.parametrize(
    ("vendor", "status", "answer", "wait"),
    [
        ("dingtalk", 200, {"errcode": 660026, "errmsg": "sending too many messages"}, 610),
        ("dingtalk", 200, {"errcode": 90030, "errmsg": "webhook over limit"}, 610),
        ("dingtalk", 200, {"errcode": 1, "errmsg": "发送速度太快而限流"}, 60),
        ("feishu", 200, {"StatusCode": 0, "code": 9499, "msg": "too many request"}, 60),
        ("feishu", 400, {"code": 9499, "msg": "too many request"}, 60),
        ("feishu", 429, {"code": 99991400, "msg": ""}, 60),
    ],
)
def test_a_rate_limit_is_waited_out(vendor, status, answer, wait):
    failure = VENDORS[vendor].failure(status, "", json.dumps(answer).encode())
    assert (failure.is_refusal, failure.wait_seconds) == (False, wait)


def test_feishus_code_for_a_limit_is_a_refusal_when_it_means_a_bad_request():
    assert VENDORS["feishu"].failure(400, "", b'{"code": 9499, "msg": "Bad Request"}').is_refusal
