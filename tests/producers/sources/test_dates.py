import gzip
import json
from zoneinfo import ZoneInfo

import pytest

from producers.sources.dates import find_time, possible_times, read_time
from tests.support.samples import BEIJING, at


@pytest.mark.parametrize(
    "text",
    [
        "2026-08-19T14:30:00+08:00",
        "2026-08-19T06:30:00Z",
        "2026-08-19 06:30:00.250 UTC",
        "2026-08-19 14:30",
        "2026/8/19 14:30",
        "2026/8/19 下午2:30",
        "2026年08月19日 14时30分",
        "２０２６－０８－１９　１４：３０",
        "2026-08-19 14:30\xa0来自 网页",
        "19.08.2026 14:30",
        "8/19/2026 2:30 PM",
        "Wed Aug 19 14:30:00 +0800 2026",
        "Wed, 19 Aug 2026 01:30:00 -0500",
        "August 19th, 2026 2:30 p.m.",
        "20260819143000",
        "1787121000",
        "1787121000000",
        "46253.6041666667",
        "༢༠༢༦ལོའི་ཟླ་༨ཚེས་༡༩ 14:30",
        "༢༠༢༦-༠༨-༡༩ ༡༤:༣༠",
        "2026ལོའི་ཟླ་ 08ཚེས་19ཉིན། 14:30",
        "སྤྱི་ལོ་ ༢༠༢༦ ལོའི་ཟླ་ ༨ པའི་ཚེས་ ༡༩ ཉིན། ཕྱི་དྲོ་ཆུ་ཚོད་ ༢ དང་སྐར་མ་ ༣༠",
        "༢༠༢༦ ལོའི་ཟླ་བ་བརྒྱད་པའི་ཚེས་བཅུ་དགུ། ༡༤:༣༠",
        "གཟའ་ལྷག་པ། ཟླ་བརྒྱད་པ། ༡༩, ༢༠༢༦ ༢:༣༠ ཕྱི་དྲོ།",
        "༡༩ ཟླ་བ་བརྒྱད་པ། ༢༠༢༦ ༡༤:༣༠",
        "2026ལོའི་8ཟླའི་19ཉིན། 14:30",
        "༢༠༢༦།༠༨།༡༩ ༡༤:༣༠",
        "二〇二六年八月十九日 14:30",
        "民國115年8月19日 14:30",
        "2026 08/19 14:30",
        "2026年8月19日 星期三 14點30分",
    ],
)
def test_spellings_of_one_moment(text):
    assert read_time(text, BEIJING) == at("2026-08-19 14:30")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("刚刚", "2020-03-20 10:00:00"),
        ("30秒前", "2020-03-20 09:59:30"),
        ("12秒 转赞人数超过100", "2020-03-20 09:59:48"),
        ("3小时前", "2020-03-20 07:00"),
        ("今天07:15", "2020-03-20 07:15"),
        ("昨天 21:30", "2020-03-19 21:30"),
        ("02月29日 08:00", "2020-02-29 08:00"),
        ("12-31", "2019-12-31"),
        ("2019年05月02日 11:30", "2019-05-02 11:30"),
    ],
)
def test_relative_times_count_from_the_fetch(text, meant):
    assert read_time(text, BEIJING, at("2020-03-20 10:00")) == at(meant)


def test_today_is_the_day_in_the_given_zone():
    assert read_time("今天 00:30", BEIJING, at("2022-09-15T17:00Z")) == at("2022-09-16 00:30")


def test_the_zone_applies_only_without_an_offset():
    london = ZoneInfo("Europe/London")
    assert read_time("2021-03-01 09:05", london) == at("2021-03-01T09:05Z")
    assert read_time("Mon Mar 01 09:05:07 +0800 2021", london) == at("2021-03-01T01:05:07Z")


@pytest.mark.parametrize(
    "text",
    ["", "soon", "5分钟前", "08-19", "2026-02-30", "2026-08-19 25:00", "0001-01-01", "9999-12-31"],
)
def test_what_is_not_one_time(text):
    assert read_time(text, BEIJING) is None


def test_day_and_month_are_not_guessed():
    assert read_time("03/04/2026", BEIJING) is None
    assert possible_times("03/04/2026", BEIJING) == {at("2026-03-04"), at("2026-04-03")}


def test_a_time_is_found_in_a_byline():
    assert find_time("发布：2024年05月17日08:25 | 来源：本报", BEIJING) == at("2024-05-17 08:25")
    assert find_time("来源：本报", BEIJING) is None


def test_recorded_spellings(data):
    with gzip.open(data / "weibo/date_spellings.jsonl.gz") as lines:
        rows = [json.loads(line) for line in lines]
    assert len(rows) == 5137
    agreeing = []
    for row in rows:
        posted_at = at(row["posted_at"])
        read = read_time(row["stated"], BEIJING, posted_at + 60)
        assert read is not None, row
        if "月" in row["stated"]:  # the others need their fetch time, which was not recorded
            agreeing.append(abs(read - posted_at) <= 62)
    assert sum(agreeing) > 0.99 * len(agreeing) > 0  # a few state another time than their id's
