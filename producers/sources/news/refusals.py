"""The pages with which a site turns a crawler away, whatever status they come with."""

import re

from producers.sources.news.article_page import SitePage
from producers.sources.news.articles.outline import HEADLINE_UNITS, size_of
from producers.sources.parsed import Parsed, Verdict
from producers.sources.values import excerpt
from schemas.formats.folding import simplify

# In order: a login form may have a captcha, and "too frequent, so solve this" is a captcha.
_WORDINGS = {
    Verdict.LOGIN_EXPIRED: (
        "(请|需要?|必须)您?先?登[录陆入](?!后?.{0,4}(评论|发表|留言|收藏|点赞))"
        "|登[录陆入]之?后.{0,4}(查看|阅读|浏览|访问|继续|可见)|登[录陆入].{0,4}(过期|失效|超时)"
        "|[尚还]没?未?登[录陆入]|^(用户|会员|账号|帐号)?登[录陆入](页面?)?( ?[-_|]|$)"
        "|(log|sign) ?in (to (continue|read|view)|required)|please (log|sign) ?in"
        "|session (has )?expired|^(log|sign) ?in( ?[-_|]|$)"
    ),
    Verdict.CAPTCHA: (
        "(输入|填写).{0,6}验证码|^验证码(拦截|中间页)?$|(安全|人机|访问|滑动|滑块)验证|完成.{0,4}(验证|拼图)"
        "|[拖滑]动.{0,4}滑块|不是机器人|正在(检查|验证)您的浏览器|(确认|验证)您是(否是)?真人"
        "|(solve|complete|enter) the (captcha|security check)|^captcha$|not a robot|are you a robot"
        r"|(verify(ing)?|confirm) (that )?you are (a )?human|checking your browser|^just a moment"
        "|^attention required|enable javascript and cookies"
    ),
    Verdict.THROTTLED: (
        "(访问|请求|操作|刷新).{0,6}(频繁|[过太]快)|(访问|请求)(频率|次数|量).{0,4}(过高|过多|太高|超)"
        "|频繁的?(访问|请求)|(访问|请求|ip).{0,6}被.{0,4}(拒绝|拦截|阻断|限制|封|禁止)|访问受限"
        "|too many requests|rate limit(ed| exceeded)|unusual traffic|access denied|been blocked"
    ),
}
_PATTERNS = {verdict: re.compile(wording) for verdict, wording in _WORDINGS.items()}
_WALL = re.compile(
    "登[录陆入]之?后.{0,4}(查看|阅读|浏览).{0,4}(全文|正文|本文|内容)|内容.{0,4}登[录陆入]之?后可见"
)
_TO_THE_READER = re.compile(r"您|你的|\byour?\b|(?<![a-z])ip(?![a-z])")
_CHALLENGE = re.compile(
    "cf[-_]chl|cf-turnstile|g-recaptcha|h-captcha|geetest|tcaptcha|aliyun_?(waf|captcha)|acw_sc__v2"
    "|__jsl_clearance|captcha-delivery|px-captcha|wappass",
    re.IGNORECASE,
)
# A whole label of the host or a whole step of the path, and so never a word in a headline's slug.
_ADDRESSES = {
    Verdict.CAPTCHA: r"\w*captcha|challenge|verify(code)?|antispider|seccode|checkcode|wappass",
    Verdict.LOGIN_EXPIRED: r"(user_?)?log_?[io]n|sign[_-]?in|passport|sso",
}
_NOTICE_UNITS = 150  # a refusal says no more than this
_SENTENCE_UNITS = 30
_MENU_UNITS = 25


def refusal_at(url: str) -> Parsed | None:
    """Recognises a login or a captcha by the address that a redirect leads to."""
    _, _, host, path = url.partition("?")[0].lower().split("/", 3)
    steps = path.rstrip("/").split("/")
    names = [*host.split(".")[:-2], steps[-1].partition(".")[0]]
    if not re.search(r"\d{4}", path):  # a section may be named Passport or Challenge
        names += steps[:-1]
    for verdict, pattern in _ADDRESSES.items():
        if any(re.fullmatch(pattern, name) for name in names):
            return Parsed(verdict, f"it redirects to {excerpt(f'{host}/{path}')}")
    return None


def refusal_in(page: SitePage) -> Parsed | None:
    """Recognises a refusal by its words. An article about one has a byline or more to say."""
    extraction = page.extraction
    prose = sum(line.size for line in extraction.body)
    if prose > _NOTICE_UNITS:
        return None
    headings = [extraction.headline, extraction.declared_title]
    said = [line.text for line in extraction.body if not line.box.hidden]
    announced = _first_refusal(headings, whole=True)
    if len(said) == 1 and size_of(said[0]) < 20 and _WALL.search(_folded(said[0])):
        return Parsed(Verdict.LOGIN_EXPIRED, f"the page says {excerpt(said[0])}")
    if extraction.has_byline or extraction.head.claims_article:
        # A block page may state the time too, but it speaks to its reader.
        return announced if any(_TO_THE_READER.search(_folded(text)) for text in said) else None
    if announced:
        return _first_refusal([*headings, *said])
    if size_of(extraction.headline) > HEADLINE_UNITS + 2 and prose > _SENTENCE_UNITS:
        return None
    if sum(line.linked for line in extraction.lines) > _MENU_UNITS:
        # The site's usual frame may hold a login box, with a captcha in it.
        notice = _first_refusal([" ".join(said)], whole=True)
        return notice if notice and notice.verdict == Verdict.THROTTLED else None
    return _bare_page(page, prose)


def _bare_page(page: SitePage, prose: int) -> Parsed | None:
    """Looks for a refusal in a page with no menus, no byline and little text."""
    extraction = page.extraction
    if (
        not extraction.listed
        and prose <= _SENTENCE_UNITS
        and page.tree.css_first("input[type=password]")
    ):
        return Parsed(Verdict.LOGIN_EXPIRED, "the page asks for a password")
    shown = [line.text for line in extraction.lines[:50] if not (line.linked or line.box.hidden)]
    if found := _first_refusal([extraction.declared_title, *shown]):
        return found
    if prose <= _SENTENCE_UNITS and (challenge := _CHALLENGE.search(page.html)):
        return Parsed(Verdict.CAPTCHA, f"the page holds a challenge ({challenge[0]})")
    return None


def _first_refusal(texts: list[str], whole: bool = False) -> Parsed | None:
    """Finds the first text that is a refusal. With `whole`, it must say little else."""
    folded = [_folded(text[:500]) for text in texts]
    for verdict, pattern in _PATTERNS.items():
        for text, plain in zip(texts, folded, strict=True):
            found = pattern.search(plain)
            if found and not (whole and size_of(plain) > size_of(found[0]) + 9):
                return Parsed(verdict, f"the page says {excerpt(text)}")
    return None


def _folded(text: str) -> str:
    return simplify(text).lower()
