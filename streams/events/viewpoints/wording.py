"""Cuts a post into clauses, and tells from its wording what kind of thing each one is."""

import re
from collections.abc import Iterator
from functools import lru_cache

from streams.text.cleaning import EMOTICON, own_words
from streams.text.language import HAN
from streams.text.terms import STOP_WORDS

LABEL_LENGTHS = range(4, 19)
ASKING_WORDS = frozenset(
    ("强烈", "要求", "强烈要求", "希望", "建议", "呼吁", "必须", "赶紧", "一定")
)

_READ_CHARACTERS = 400  # of one post
# Space ends a clause on Weibo, unless it only sets a number or a foreign word apart.
_CLAUSE = re.compile(
    rf"([{HAN}]{{2}},)?"
    r'((?:[\w、“”"《》%·+-]|(?<=\d)\.(?=\d)|(?<=[A-Za-z\d]) (?=\w)| (?=[A-Za-z\d]))+)'
)
_OPENERS = re.compile(
    r"(?:\d{1,2}[.、](?!\d)|[一二三四五]、|[、 -]"
    "|哈{2,}|啊+|哎呀?|唉|[我卧握]?[天槽草][啊哪呐呀]|我天|妈呀"
    "|但是?|可是|不过(?!是)|而且?|所以说?|其实|然后|因为|反正|就是(?:说|觉得)|只是|结果(?!是)|毕竟|并且|另外|甚至"
    "|同时|总之|那么(?=[我你])|那(?=[为我你他她就也还])|说实话|说真的|说白了|有一说一|不得不说|只能说"
    "|我?(?:个人|也|就|还是)?(?:觉得|感觉|认为))*"
)
_HAS_HAN = re.compile(f"[{HAN}]{{2}}")
# It leans on the clause before it, or on the one after.
_DEPENDENT = re.compile(
    "^(?:虽|尽管|要[是想]|不仅|不但|不只|不光|当|就算|哪怕|即[使便]|无论|不[管论]|只[要有]|除了"
    "|为了|对于|关于|作为|随着|既|与其|比如|尤其|特别是|一[边方个是]|二是|其[中次]|首先|最后|本来|原本"
    "|不是(?!所有)|不然|否则|要么|还(?![是不得])|[从在也又却才就都更再和与或是让把被的了以像连则并])"
    r"|(..+)\1|如果|假如|虽然|好像|不是说| "
    "|(?:时候|[之以][前后]|的话|来说|[后里时中是说和与在把被就还]|[一如]样)$"
)
_PAIRS = (("“", "”"), ("《", "》"))
_NEGATION = re.compile(
    "不(?![错少愧过仅但管得])|没|(?<![特分告区级个性识类])别(?![人的])|无(?![论比数敌])"
)
_DEGREE = re.compile(
    "太|真|很(?!多)|挺|(?<![好不])好[^像多了久几好]|超(?![话市过])|巨|最[^近后终]|更(?!新)|确实|有点|越来越"
    "|特别|非常|这么|那么"
)
_VERDICT = re.compile(
    "应该|[不早就]该|必须|值得|不能|[才就不只]是|没必要|一定|不如|(?<![主想])要|支持|期待"
)
_PROTEST = re.compile("凭什么|凭啥|为什么|为啥|怎么|难道|什么时候")
_ASKING = re.compile(
    "(?:^|强烈|坚决|我们?|还是|真心)(?:要求|建议|呼吁|希望)|好[吗不嘛]好?$|恳请|(?:^|烦)请(?![问假客])|求求|球球|^(?:到底|你们?)?(?:能不能|可不可以)"
    "|^(?:退[款钱货]|[赔还]钱|道歉|召回|下架),"
    "|^(?:大家)?注意|严[查惩]|彻查|重判|给个(?:说法|交代)|^(?:大家|你们?|真的|千万)*(?:别(?![人的说看])|不要)"
    # A question, or a thing already done, demands nothing.
    "|(?:必须|务必|(?<!不)一定要|应当|[就早]该|(?<!不)应该(?![是也都会挺很不没有能还算的])|赶紧|赶快|尽快|^马上(?![就要]))"
    "(?!.*[了吗么]$)"
)
_OWED = re.compile("[就早]该|应该的")
_BLESSING = re.compile(
    "好评|点个?赞|表扬|好运|平安|快乐|开心|顺利|幸福|健健康康|希望.*(?:健康|越来越|更好|好起来|一直|没事|永远|大爆)"
)

# What each kind of wording adds to the log-odds that a clause reads as a viewpoint by itself.
_WORDINGS = (
    (_ASKING, 1.2),
    (_DEGREE, 1.1),
    (_VERDICT, 0.9),
    (_PROTEST, 0.8),
    (re.compile("[吗么嘛]$|是不是|有没有|多少|哪|谁"), -0.5),
    (re.compile("今天|[昨明][天晚]|最近|之前|刚|看到|看了|刷到|以为|知道|好像|说"), -0.4),
    (re.compile("我(?!们)"), -0.4),
    (re.compile("了.|已|曾|被"), -0.8),
    (re.compile("[他她它你那]"), -0.8),
    (re.compile('[“"《]'), -1.0),
    (re.compile("[A-Za-z]"), -0.5),
    (re.compile(r"\d"), -1.2),
)


def clauses_of(text: str) -> Iterator[str]:
    """`text` has been through `simplify`. Words that only link a clause are left off."""
    for topic, clause in _CLAUSE.findall(EMOTICON.sub("。", own_words(text))[:_READ_CHARACTERS]):
        opening = _OPENERS.match(clause)
        bare = clause[opening.end() if opening else 0 :].rstrip("、 -")
        if len(bare) > 2 and _HAS_HAN.search(bare):
            # One word is too short for a clause, and 退款，一分都不能少 needs it.
            yield topic + bare if topic and _is_a_topic(topic[:-1]) else bare


def _is_a_topic(word: str) -> bool:
    import rjieba

    return rjieba.has_word(word) and word not in STOP_WORDS and rjieba.tag(word)[0][1][0] in "nv"


def asks(clause: str) -> bool:
    """Whether it demands, advises or begs for something. Praise and good wishes do not."""
    return bool(_ASKING.search(clause)) and not _BLESSING.search(clause)


def demands(clause: str) -> bool:
    """Whether it asks for something, or says that something was owed."""
    return asks(clause) or bool(_OWED.search(clause))


def urges(clause: str) -> bool:
    """Whether it says what should be, even if it asks nobody."""
    judges = _VERDICT.search(clause) or _PROTEST.search(clause)
    return bool(
        _ASKING.search(clause) or _OWED.search(clause) or (judges and not clause.endswith("了"))
    )


def denies(clause: str) -> bool:
    return bool(_NEGATION.search(clause))


def grades(word: str) -> bool:
    """Whether a word is a degree and an adjective that the segmenter took for one, as 太甜."""
    return bool(_DEGREE.match(word))


def is_graded(clause: str) -> bool:
    return bool(_DEGREE.search(clause))


def stands_alone(clause: str) -> bool:
    return (
        len(clause) in LABEL_LENGTHS
        and not _DEPENDENT.search(clause)
        and all(clause.count(first) == clause.count(last) for first, last in _PAIRS)
        and clause.count('"') % 2 == 0
    )


@lru_cache(maxsize=5000)
def outspokenness(clause: str) -> float:
    """In log-odds. It is high for a clause that judges or demands, and is easily read."""
    awkward = 0.2 * max(0, 7 - len(clause)) + 0.1 * max(0, len(clause) - 12)
    return sum(weight for pattern, weight in _WORDINGS if pattern.search(clause)) - awkward
