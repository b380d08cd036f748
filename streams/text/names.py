"""Tells the names of people, places and organisations from other words, out of context.

jieba's tags alone will not do: they make a person of 明白 and 续航, and a place of 哥哥 and 上市.
So a tag counts only where the word also has the shape of such a name.
"""

import re
from typing import Literal

from streams.text.language import HAN

PartOfSpeech = Literal["person", "place", "organisation"]

_BY_TAG: dict[str, PartOfSpeech] = {
    **dict.fromkeys(("nr", "nrt", "nrfg", "per", "person"), "person"),
    **dict.fromkeys(("ns", "loc", "place"), "place"),
    **dict.fromkeys(("nt", "org", "organisation", "organization"), "organisation"),
}

# Characters that seldom begin anything but a name, and surnames that are everyday words too.
_SURE_SURNAMES = (
    "王李张刘陈杨赵吴徐孙朱郭罗郑梁宋唐韩冯邓曹彭肖萧袁潘蒋蔡杜苏魏吕丁沈姚卢姜崔谭廖贾韦邹孟秦"
    "邱尹薛闫阎侯陶贺郝龚邵莫孔汤汪董樊虞鞠穆敖檀窦蒯岳倪俞詹聂殷葛阮翟褚裴邢祁滕柯佟靳冉庞湛欧"
)
_OTHER_SURNAMES = (
    "黄周胡马高林何谢许曾田于余叶程任钟陆范金石夏付傅方白熊江段雷龙史黎毛顾万钱严武戴向常温康施"
    "文牛洪齐易乔伍颜庄鲁章关蓝谷习梅童盛柳时辛包左宁鹿成华毕单霍涂苗耿焦纪舒喻凌甘尚井迟景古麦"
)
_CHINESE_NAME = re.compile(
    f"(?:欧阳|司马|上官|诸葛|[{_SURE_SURNAMES}{_OTHER_SURNAMES}])[{HAN}]{{1,2}}"
    "(?<![区镇村县市省案式剧称说的了给和])"
)
# The characters that spell foreign names by their sound.
_SOUNDS = (
    "阿埃艾爱安奥巴拜班邦鲍贝本比彼波伯勃博布查茨达戴丹道德登迪蒂丁杜顿多厄恩尔法凡菲费芬冯佛夫弗福"
    "盖戈格根古圭哈海汉赫亨华霍基吉加贾杰捷金京卡凯坎康考柯科克肯库夸奎拉莱赖兰朗劳勒雷蕾黎里理丽利"
    "莉连列林琳隆卢鲁路伦罗洛马玛迈麦曼梅蒙米密敏摩莫默姆穆拿内纳娜奈南尼妮涅纽努诺欧帕潘佩皮珀普齐"
    "奇乔切琼热萨塞赛桑瑟森沙莎山什施史舒斯丝苏索塔泰坦汤特提图托瓦万威韦维温沃乌伍西希锡夏谢辛休逊"
    "雅亚扬耶叶伊因尤约泽扎詹珍治兹佐"
)
_FOREIGN_NAME = re.compile(f"[{_SOUNDS}]{{3,}}")
_ORGANISATION = re.compile(
    r".{2,}(?:公司|集团|银行|证券|大学|学院|中学|小学|医院|法院|检察院|研究[院所]|委员会|协会|基金会"
    r"|理事会|常委会|组织|政府|卫视|电视台|[日晚时晨商]报|俱乐部|工作室|派出所|交易所|使馆|控股|股份"
    r"|[部局委署厅])"
)
_NOT_AN_ORGANISATION = re.compile(
    r"(?:上市|有限|保险|经纪|科技|航空|地方|人民|国际|社会|恐怖)(?:公司|政府|组织)|党组织"
    r"|.*(?:[东南西北中内外全头腰腿面底顶]部|干部|[格布结开酒饭骗大全]局|[餐客大]厅|部署|常委|评委)"
)
_BODY = re.compile(".*(?:[院社军队党会]|政协|足协|人大|中央|联合国|[男女][篮足排])")
_PLACE = re.compile(
    r".{2,}(?:[省县州镇岛]|(?<![城上股超楼牛熊退夜])市|自治区|行政区|海峡|机场|广场)"
)
# A place leaves traces in the dictionary, as 杭州 does in 杭州市 and 瑞典 in 瑞典政府.
_AFTER_A_PLACE = ("市", "政府", "共和国", "省", "县", "州", "地区", "地带", "流域")
_COMMON_COUNT = 100


def tagged_as(tag: str) -> PartOfSpeech | None:
    return _BY_TAG.get(tag)


def guess_name(word: str) -> PartOfSpeech | None:
    import rjieba  # its tagger, whichever engine cuts: jieba's own takes seconds to load

    known = rjieba.has_word(word)
    pieces = rjieba.tag(word)
    tagged = tagged_as(pieces[0][1]) if len(pieces) == 1 else None
    if _is_organisation(word, tagged, known):
        return "organisation"
    traces = _AFTER_A_PLACE if tagged == "place" else _AFTER_A_PLACE[:3]
    if known and tagged and any(rjieba.has_word(word + after) for after in traces):
        return "place"
    if _is_person(word, tagged, known, [piece for piece, _ in rjieba.tag(word, False)]):
        return "person"
    if known:
        return "place" if tagged == "place" and len(word) > 2 and len(set(word)) > 2 else None
    return "place" if _PLACE.fullmatch(word) else None


def _is_organisation(word: str, tagged: PartOfSpeech | None, known: bool) -> bool:
    if _NOT_AN_ORGANISATION.fullmatch(word):
        return False
    if tagged == "organisation":
        return bool(_ORGANISATION.fullmatch(word) or _BODY.fullmatch(word))
    # The dictionary's short words of this shape, such as 俱乐部, are common nouns.
    return bool(_ORGANISATION.fullmatch(word)) and (len(word) > 3 or not known)


def _is_person(word: str, tagged: PartOfSpeech | None, known: bool, pieces: list[str]) -> bool:
    """`pieces` are the dictionary's words and the single characters that make up `word`."""
    if _FOREIGN_NAME.fullmatch(word):
        return tagged == "person" or not known
    if not _CHINESE_NAME.fullmatch(word):
        return False
    if word[0] in _SURE_SURNAMES or len(word) == 4:
        return not known or tagged == "person" or (tagged == "place" and len(word) == 3)
    if known:
        return tagged == "person" and len(word) == 3 and not _holds_a_common_word(word)
    return tagged == "person" or (len(word) == len(pieces) == 3)


def _holds_a_common_word(word: str) -> bool:
    """Tells 安全感 and 高水平 from names. A given name, such as 俊杰, is a rare word or none."""
    return is_common(word[:2]) or is_common(word[1:])


def is_common(word: str) -> bool:
    import rjieba

    # For a word that it has, `suggest_freq` gives the dictionary's count.
    return bool(rjieba.has_word(word) and rjieba.suggest_freq(word) > _COMMON_COUNT)
