"""Which lines are the body: the box with the most prose, soonest after the headline."""

import re
from collections import defaultdict
from collections.abc import Sequence

from producers.sources.news.articles.boilerplate import ASIDES, find_boilerplate, is_timed
from producers.sources.news.articles.outline import Box, Line, Outline

_SENTENCE = re.compile(r"[，。！？；、།]|[,.!?;](\s|$)")
_SMALL_PRINT = re.compile(
    r"copyright|©|all rights reserved|版[权權]所有|ICP[备证備]|公网安备|许可证.{0,3}\d"
    r"|^[（(【]?(免责|免責|特别|版权|版權)?(声明|聲明)[:：】]|未[经經].{0,12}(授[权權]|许可).{0,9}(不得|禁止|请勿)"
    r"|仅提供信息存储|^notice: the content|པར་དབང",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"[\[（(【]?(发[布表]时间|本文来源|责任编辑|責任編輯|责编|編輯|编辑|初审|审核|校对"
    r"|来源|來源|作者|标签|標籤|关键词|[上下]一[篇条])\s*[:：】]"
    r"|[\[【]?(分享到|分享至"
    r"|返回顶部|打印|关闭|纠错|扫一扫|字号|字体|点击进入专题)"
)
_MORE = re.compile(
    r"[\[【]?(相[关關]|重点|延伸|推荐|推薦|热门|熱門|更多|网友|最新)"
    r"(阅读|閱讀|新闻|新聞|文章|链接|报道|稿件|推荐|评论)[】\]:： ]*$"
)
_DECAY = 0.75  # of a line's worth, for each box further out
_DOUBT = 0.15  # what is left of it in boilerplate, in a teaser, or above the headline


def find_body(
    outline: Outline, headline: int | None, bylines: set[int], teasers: set[int]
) -> list[int]:
    lines = outline.lines
    boilerplate = find_boilerplate(outline, headline)
    scores: dict[Box, float] = defaultdict(float)
    passed = 0  # signs of other articles, and of comments, since the headline
    for index, line in enumerate(lines):
        below = headline is not None and index > headline
        if below and index not in bylines:
            passed += _distance(line)
        around = boilerplate.get(line.box)
        if index == headline or index in bylines or (around and around.tag in ASIDES):
            continue
        if _heads_links(lines, index):
            continue
        doubts = bool(around) + (index in teasers) + (headline is not None and not below)
        _credit(scores, line.box, _worth(line) * _DOUBT**doubts / (1 + passed / 10) ** 2)
    if (most := max(scores.values(), default=0)) <= 0:
        return []
    best = max((box for box in scores if scores[box] == most), key=lambda box: box.end - box.first)
    kept = [
        index
        for box in _with_its_like(outline, best, scores)
        for index in range(box.first, box.end)
        if index not in bylines and not _is_inset(lines[index], box, boilerplate)
    ]
    if headline in kept:
        kept = kept[kept.index(headline) + 1 :]
    kept = _trimmed(lines, kept)
    return [] if _is_stray(lines, kept, headline) else kept


def _distance(line: Line) -> int:
    if line.box.tag == "h1":
        return 5
    return 2 if is_timed(line) else int(line.is_listed)


def _heads_links(lines: Sequence[Line], index: int) -> bool:
    line = lines[index]
    if line.size > 8 or line.is_link or line.box.tag == "p" or index + 1 == len(lines):
        return False
    return lines[index + 1].is_listed and not _SENTENCE.search(line.text)


def _is_stray(lines: Sequence[Line], body: list[int], headline: int | None) -> bool:
    """A few words far from the headline are all that a page of video or pictures has to offer."""
    if not body or sum(lines[index].size for index in body) > 50:
        return False
    if headline is None:
        has_sentence = any(_SENTENCE.search(lines[index].text) for index in body)
        return not has_sentence and any(line.is_listed for line in lines)
    if body[0] < headline:
        return True
    is_far = sum(line.is_listed for line in lines[headline : body[0]]) >= 3
    return is_far and not (lines[body[0]].box.tag == "p" and lines[body[0]].text[-1] in "。！？།")


def _worth(line: Line) -> float:
    if line.is_link or line.is_listed:
        return -line.linked / 2
    if _is_small_print(line):
        return 0
    return (line.size - line.linked) * (1 if _SENTENCE.search(line.text) else 0.3)


def _is_small_print(line: Line) -> bool:
    return line.size < 150 and bool(_SMALL_PRINT.search(line.text))


def _credit(scores: dict[Box, float], box: Box, worth: float) -> None:
    """Adds a line's worth to its box, and less to each box further out that holds more."""
    scores[box] += worth
    for _ in range(12):
        if (parent := box.parent) is None:
            return
        if 1 < box.end - box.first < parent.end - parent.first and box.tag != "p":
            worth *= _DECAY
        scores[parent] += worth
        box = parent


def _with_its_like(outline: Outline, best: Box, scores: dict[Box, float]) -> list[Box]:
    """Some sites cut a body into several boxes of one class, around pictures or advertisements."""
    if not best.names.strip():
        return [best]
    return [
        box
        for box in outline.boxes
        if box.parent is best.parent
        and (box.tag, box.names) == (best.tag, best.names)
        and scores.get(box, 0) > 0
    ]


def _is_inset(line: Line, body: Box, boilerplate: dict[Box, Box]) -> bool:
    around = boilerplate.get(line.box)
    if around is None or around.end - around.first >= body.end - body.first:
        return False
    return body.holds(around.first)


def _trimmed(lines: Sequence[Line], indexes: list[int]) -> list[int]:
    """Drops links, and the credits and further reading that frame the text."""
    kept: list[int] = []
    last = _last_paragraph(lines, indexes)
    for index in indexes:
        line = lines[index]
        if kept and index > last and _MORE.match(line.text):
            break
        if not (line.is_link and _is_bare_link(line)) and not line.is_listed:
            kept.append(index)
    while len(kept) > 1 and _is_frame(lines[kept[-1]]):
        kept.pop()
    start = next((at for at, index in enumerate(kept) if not _is_frame(lines[index])), 0)
    return kept[start:]


def _last_paragraph(lines: Sequence[Line], indexes: list[int]) -> int:
    """Further reading may also be offered halfway, and then the same run of paragraphs goes on."""
    first = next((at for at in indexes if _is_paragraph(lines[at])), None)
    if first is None:
        return 0
    run = [at for at in indexes if lines[at].box.parent is lines[first].box.parent]
    return next(at for at in sorted(run, reverse=True) if _is_paragraph(lines[at]))


def _is_paragraph(line: Line) -> bool:
    return line.box.tag == "p" and _worth(line) > 25


def _is_bare_link(line: Line) -> bool:
    """A post may be mostly hashtags and names, each of them a link."""
    return line.size - line.linked < 6 or not _SENTENCE.search(line.text)


def _is_frame(line: Line) -> bool:
    if line.size <= 5 and line.box.tag != "p" and not _SENTENCE.search(line.text):
        return True  # a button
    return _is_small_print(line) or (line.size <= 40 and bool(_CREDIT.match(line.text)))
