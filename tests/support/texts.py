"""Invented texts, read and counted with no store."""

import random
from types import SimpleNamespace

from schemas.settings.vocabulary import Vocabulary
from streams.enrich.analyzer import Analyzer
from streams.hotwords.tally import tally
from streams.text.batch import CutText

_NOUNS = """
咖啡 地铁 手机 电影 天气 晚饭 公园 音乐 书店 花园 早餐 街道 海边 旅行
相机 球场 餐厅 学校 医院 厨房 阳台 窗户 桌子 雨伞 钢琴 油画 围巾 面包
水果 蔬菜 森林 河流 沙漠 草原 火车 轮船 码头 邮票 杂志 舞蹈
"""
NOUNS = _NOUNS.split()


class NoScorer:
    name = "none"

    def score(self, texts):
        return [None] * len(texts)


def chatter(chance, words=8):
    return "，".join(chance.sample(NOUNS, words))


def everyday(count, seed=0):
    chance = random.Random(seed)
    return [chatter(chance) for _ in range(count)]


def tallied(texts, authors=None, titles=None, vocabulary=Vocabulary()):  # noqa: B008
    """A text with a title is an article."""
    reader = Analyzer(NoScorer(), vocabulary)
    titles = titles or [""] * len(texts)
    items = [
        SimpleNamespace(title=title, text=text, quoted="", article=bool(title))
        for title, text in zip(titles, texts, strict=True)
    ]
    documents = [
        CutText(read.title_cut, read.body_cut, read.hashtags, author, item.article)
        for read, item, author in zip(
            reader.read(items), items, authors or [0] * len(texts), strict=True
        )
    ]
    return tally(documents, reader.segmenter)


def counted(texts, **options):
    return tallied(texts, **options).counted(newest=0)


def measure(name, texts, unit="word", **options):
    counts = counted(texts, **options).units[unit]
    return dict(zip(counts.terms, getattr(counts, name).tolist(), strict=True))
