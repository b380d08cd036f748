"""Reads a model's answer as a stranger's text, and keeps the sentences that pass every check."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec

from moodtide.briefs.dossier import LINK, Dossier, visible
from moodtide.briefs.failures import UnwrittenError
from moodtide.briefs.figures import has_figure

MOST_POINTS, MOST_CITED = 3, 6  # under each topic, and by each point
LONGEST_POINT = 1000  # characters

_QUOTED = (
    r"“[^”]*”|\"[^\"]*\"|「[^」]*」|『[^』]*』|《[^》]*》|«[^»]*»"
    r"|(?:‘|(?<![A-Za-z])')(?:[^’']|[’'](?=[A-Za-z]))*[’'](?![A-Za-z])"  # which may hold "isn't"
)
_QUOTATION = re.compile(_QUOTED)
_OPEN_MARK = re.compile(r"[“”\"「」『』《》〈〉‘«»‹›„‟‚‛〝〞〟❝❞❛❜′]|(?<![A-Za-z])['’]")
_SUFFIX = r"(?i:com|cn|net|org)(?![A-Za-z])"  # browsers take 。 before it for a point
_SENTENCE = re.compile(rf"(?:{_QUOTED}|[^。！？!?.]|\.(?=\S)|。(?={_SUFFIX}))+[。！？!?.]*\s*")
_REFERENCE = re.compile(r"\s*[\[(（【]((?:[FP]\d+[,，、 ]*)+)[\])）】]")
_MARKUP = re.compile(rf"[@<>{{}}`\\]|\]\(|\w[。.]{_SUFFIX}")
_AROUND = " ，。！？；：、,.!?;:…"


class Point(msgspec.Struct, frozen=True):
    text: str
    cites: list[str] = []


class _Answer(msgspec.Struct):
    happened: list[Point] = []
    opinion: list[Point] = []
    outlook: list[Point] = []


@dataclass(frozen=True)
class Analysis:
    topics: Mapping[str, Sequence[Point]]
    dropped: int  # sentences


def checked(answer: str, dossier: Dossier) -> Analysis:
    """A model that breaks the rules in most sentences is not believed in the others."""
    topics: dict[str, list[Point]] = {}
    written = passed = 0
    for topic, points in msgspec.structs.asdict(_read(answer)).items():
        for point in map(_tidied, points[:MOST_POINTS]):
            sentences = list(_SENTENCE.finditer(point.text))
            fitting = (one[0] for one in sentences if one.end() <= LONGEST_POINT)
            kept = [one for one in fitting if _passes(one, point, dossier)]
            written, passed = written + len(sentences), passed + len(kept)
            if kept:
                topics.setdefault(topic, []).append(Point("".join(kept).strip(), point.cites))
    if not written:
        raise UnwrittenError("unreadable")
    if 2 * passed < written:
        raise UnwrittenError("unsupported")
    return Analysis(topics, written - passed)


def _read(answer: str) -> _Answer:
    """Models put their reasoning before the object, and a code fence around it."""
    text = answer.rpartition("</think>")[2]
    try:
        return msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=_Answer)
    except (ValueError, RecursionError):
        raise UnwrittenError("unreadable") from None


def _tidied(point: Point) -> Point:
    """An id in the text is a citation."""
    text = visible(" ".join(point.text[: 2 * LONGEST_POINT].replace("**", "").split()))
    inline = re.findall(r"[FP]\d+", " ".join(_REFERENCE.findall(text)))
    return Point(_REFERENCE.sub("", text), list(dict.fromkeys(point.cites + inline))[:MOST_CITED])


def _passes(sentence: str, point: Point, dossier: Dossier) -> bool:
    facts = [dossier.facts[name] for name in point.cites if name in dossier.facts]
    posts = [dossier.posts[name].text for name in point.cites if name in dossier.posts]
    if not point.cites or len(facts) + len(posts) < len(point.cites):
        return False
    plain = unicodedata.normalize("NFKC", sentence)
    if LINK.search(plain) or _MARKUP.search(plain):
        return False
    # Headlines and viewpoints, which are words from posts too.
    names = [_words_of(name) for fact in facts for name in _QUOTATION.findall(fact)]
    sources = posts + names
    quotations = list(map(_words_of, _QUOTATION.findall(sentence)))
    if not all(any(quotation in source for source in sources) for quotation in quotations):
        return False
    if _OPEN_MARK.search(unicodedata.normalize("NFKC", _QUOTATION.sub("", sentence))):
        return False
    # A figure cut out of a post and put in quotation marks would read as the writer's own.
    own = _QUOTATION.sub(lambda one: " " if _words_of(one[0]) in names else one[0], sentence)
    return not has_figure(own, dossier.terms)


def _words_of(quotation: str) -> str:
    return quotation[1:-1].strip(_AROUND)
