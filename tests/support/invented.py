"""Invented posts with a story in them."""

import random
from datetime import datetime
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Asia/Shanghai")
START = int(datetime(2025, 3, 1, tzinfo=ZONE).timestamp())
HOUR, DAY = 3600, 86_400
INCIDENT = START + 3 * DAY + 12 * HOUR

_TOPICS = ["咖啡", "地铁", "手机", "电影", "天气", "晚饭", "公园", "音乐"]
_CALM = [
    "太开心了，真喜欢",
    "好幸福啊[哈哈]",
    "明天上午九点开始",
    "有点难过，想哭",
    "居然是这样，没想到",
]
_ANGRY = ["电池爆炸了，气死我了，垃圾", "爆炸还不道歉，太过分了，恶心", "无耻，必须召回，真气人"]


def mid_at(time, serial=0):
    return str((time - 515_483_463) << 22 | serial)


def post(time, text, serial=0, **more):
    posted_at = datetime.fromtimestamp(time, ZONE).isoformat()
    return {"id": mid_at(time, serial), "posted_at": posted_at, "text": text, **more}


def story(days=5, a_day=500, seed=1):
    """Calm days, and on the fourth six hours of anger about 手机."""
    chance = random.Random(seed)
    rows = []
    for serial in range(days * a_day):
        time = START + chance.randrange(days * DAY)
        topic, other = chance.sample(_TOPICS, 2)
        text = f"#{other}# 今天的{topic}{chance.choice(_CALM)}，第{serial}回"
        if INCIDENT <= time < INCIDENT + 6 * HOUR and chance.random() < 0.8:
            text = f"手机{chance.choice(_ANGRY)}，第{serial}回"
        elif chance.random() < 0.1:
            text = f"【本市{topic}展览今日开幕】主办方介绍了{other}的安排"
        elif chance.random() < 0.03:
            text = f"#{topic}#"
        rows.append(post(time, text, serial, author=f"user{chance.randrange(300)}"))
    return rows
