"""Two quiet days, and a third with two events and a campaign in it."""

import random

from tests.support.invented import DAY, HOUR, START, post
from tests.support.texts import chatter

THIRD = START + 2 * DAY
CAMPAIGN = "一分钟精选视频扶持计划"
_FIRE = ["仓库起火，消防员赶到，太可怕了", "消防员说仓库浓烟很大", "浓烟滚滚，仓库起火了，好吓人"]
_BOXER = ["给{}加油", "{}说要复出", "原来{}也在", "我很喜欢{}", "今天{}来到现场", "{}回应了"]


def events():
    """The rows, and the ids of each event's."""
    chance = random.Random(4)
    texts = [(START + chance.randrange(3 * DAY), chatter(chance), "") for _ in range(900)]
    texts.append((THIRD - 2 * HOUR, "#城东仓库起火# 好像有火光", ""))
    for n in range(60):
        tag = ["#城东仓库起火# ", "#消防员救出被困者# ", ""][n % 3]
        time = THIRD + (9 * HOUR + n if n < 40 else n * 1200)
        texts.append((time, f"{tag}{chance.choice(_FIRE)}，{chatter(chance)}", "fire"))
    for n in range(36):
        text = f"{_BOXER[n % 6].format('邹市明')}，拳击真精彩，{chatter(chance)}"
        texts.append((THIRD + 15 * HOUR + 60 * n, f"#曝邹市明重返赛场# {text}", "boxer"))
    texts += [
        (THIRD + 999 * n, f"#{CAMPAIGN}# #第{n}个话题# {chatter(chance)}", "") for n in range(30)
    ]

    rows, ids = [], {"fire": set(), "boxer": set(), "": set()}
    for serial, (time, text, event) in enumerate(texts):
        rows.append(post(time, text, serial, author=f"user{serial}", likes=serial % 50))
        ids[event].add(rows[-1]["id"])
    return rows, ids
