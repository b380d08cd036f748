"""Invented posts in which 小米 is a maker of phones, and now and then a grain."""

import random

from tests.support.invented import START, post

_PHONES = ("手机", "芯片", "续航", "屏幕", "发布会", "系统", "相机", "充电")
_FOOD = ("南瓜", "红枣", "山药", "养胃", "早餐", "枸杞")


def _texts(chance):
    def some(words):
        return "，".join(chance.sample(words, 3))

    for n in range(60):
        yield f"{'雷军说' * (n % 2)}小米的{some(_PHONES)}{' #数码新品# ' * (n % 3 == 0)}"
    for _ in range(7):
        yield f"今天喝了小米粥，{some(_FOOD)}"
    for _ in range(5):
        yield f"杂粮里有小米，{some(_FOOD)}"
    yield from (f"雷军的演讲，{some(_PHONES)}" for _ in range(9))
    yield from ("#数码新品# 耳机到了" for _ in range(4))
    yield from ("地铁上的人真多" for _ in range(300))


def millet_posts():
    chance = random.Random(3)
    texts = [f"{text}，第{n}回" for n, text in enumerate(_texts(chance))]
    chance.shuffle(texts)
    return [post(START + 600 * n, text, n, author=f"user{n}") for n, text in enumerate(texts)]
