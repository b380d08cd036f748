"""The links on a news site's list page."""

import re
from collections import Counter
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from producers.sources.urls import canonical_url, host_of, is_endless, path_of, pattern_of
from schemas.messages.crawl import Request
from schemas.messages.pages import Layout
from schemas.settings.sources.sites import SiteRule

MAX_LABEL = 200
CHANCE_LINKS = 2  # to one other host, as any page has in its footer or an advertisement

_NOT_A_PAGE = re.compile(
    r"\.(jpe?g|png|gif|webp|svg|ico|css|js|pdf|docx?|xlsx?|pptx?|zip|rar|apk|exe|mp[34]|xml|rss)$",
    re.I,
)
# The guesses, where a rule has no pattern. They see a link's path and query.
_PAGED = re.compile(r"[/?&_-](page|pn|pageno|paged)[=/_-]?\d+|/(index|list|default)[_-]?\d+", re.I)
_INDEX = re.compile(
    r"/(index|list|default|node_\d+(_\d+)?)(\.\w+)?/?$|/(tags?|category|author|search|channel)/"
    r"|/(19|20)\d\d[-/]?[01]\d([-/]?[0-3]\d)?/$|/calendar\b|[?&](date|day|month|year)=(?!.*id=)",
    re.I,
)
_SECTION = re.compile(r"(/[a-z]+)*/", re.I)
_HOME = re.compile(r"(/[a-z]{2}([-_][a-z]+)?|/html?)?/((index|home|default|main)(\.\w+|/)?)?", re.I)
_SERVICE = re.compile(
    r"/(about|contact)(-?us)?\b(?!-)|/(log-?(in|out)|sign-?(in|up|out)|register|account|cart|share"
    r"|search|subscribe|privacy|terms|copyright|feedback|wp-admin|wp-login)(/|\.|\?|$)",
    re.I,
)
_NUMBERED = re.compile(
    r"\d{5}|/\d{4}[-/]\d\d[-/].*[^\d/]|/(articles?|a|p|posts?|news|story|content|detail)/\d+"
    r"|/\d+\.s?html?$|[?&](id|aid|p)=\d+",
    re.I,
)
_PAGER_LABEL = re.compile(
    r"[下后後上前]一?[页頁]|[尾末][页頁]|(next|older|prev(ious)?)\b|རྗེས་མ|[<‹«>›»]+$"
    r"|[\[第]? ?\d{1,3} ?[\]页頁]?$",
    re.I,
)
_MORE_LABEL = re.compile(r"更多|more\b", re.I)
# A Chinese character, a Tibetan syllable, or about a syllable of a word.
_SYLLABLE = re.compile(r"[\u0f40-\u0fbc]+|[a-z0-9]{1,4}|\w", re.I)
_HEADLINE_SYLLABLES = 7
_SURE_SYLLABLES = 11  # so long a label is a headline, even on an address like a list's
_SLUG = re.compile(r"/[^/?]*[a-z]-[a-z][^/?]*-[^/?]+/?$", re.I)


def find_links(tree: LexborHTMLParser, url: str, rule: SiteRule) -> list[Request]:
    """Returns this host's lists and any host's articles, once each, in the page's order.

    Which of those hosts may be asked is the scheduler's to say.
    """
    declared = tree.css_first("base[href]")
    base = (declared and canonical_url(declared.attributes["href"] or "", url)) or url
    labels: dict[str, str] = {}
    for anchor in tree.css("a[href], link[rel=next][href]"):
        link = canonical_url(anchor.attributes.get("href") or "", base)
        if link and link != url and not is_endless(link):
            labels[link] = max(labels.get(link, ""), _label(anchor), key=_informativeness)
    layouts = {link: _layout(link, label, rule) for link, label in labels.items()}
    own = {link: layout for link, layout in layouts.items() if host_of(link) == host_of(url)}
    if not rule.list_pattern:
        # A section's menu leads to the whole site, which is not what its start URL asked for.
        articles = (link for link, layout in layouts.items() if layout == "site_article")
        has_articles = "site_article" in own.values() or most_on_one_host(articles) > CHANCE_LINKS
        scope = _scope(url) if has_articles else "/"
        unplaced = (link for link, layout in own.items() if not layout)
        layouts |= {link: "site_list" for link in unplaced if _is_section(link, scope)}
    return [
        Request(link, layout, label=labels[link])
        for link, layout in layouts.items()
        if layout and (link in own or layout == "site_article")
    ]


def most_on_one_host(links: Iterable[str]) -> int:
    return max(Counter(map(host_of, links)).values(), default=0)


def listed_layout(link: str, stated: Layout | None, rule: SiteRule) -> Layout | None:
    """Returns the layout of a feed's or a sitemap's entry, or None if it is not wanted."""
    if stated == "site_list":
        return stated
    if rule.article_pattern and is_article_url(link, rule):
        return "site_article"
    if not stated and rule.list_pattern and re.search(rule.list_pattern, link):
        return "site_list"
    path = path_of(link)
    if rule.article_pattern or _NOT_A_PAGE.search(path.partition("?")[0]):
        return None
    # A sitemap names the site's own lists too, but they lead to nothing that it leaves out.
    path = re.sub(r"index\.\w+$", "", path)  # on some sites every article is one
    is_other = path == "/" or any(guess.search(path) for guess in (_PAGED, _INDEX, _SERVICE))
    return "site_article" if stated or not is_other else None


def continues(url: str, link: Request) -> bool:
    """Whether the link is to another page of the list at `url`, and not to another list."""
    if _is_pager(link.label) or re.search(r"[/?&](page|pn|pageno|paged)[=/]\d", link.url, re.I):
        return True
    is_numbered = _PAGED.search(path_of(link.url)) or pattern_of(link.url) == pattern_of(url)
    return bool(is_numbered) and not link.label


def is_article_url(url: str, rule: SiteRule) -> bool:
    if rule.article_pattern:
        return bool(re.search(rule.article_pattern, url))
    path = path_of(url)
    return bool(_NUMBERED.search(path)) and not (_PAGED.search(path) or _INDEX.search(path))


def is_list_url(url: str, rule: SiteRule) -> bool:
    """Guesses from the address alone whether a page is a list. In doubt it is an article."""
    if is_article_url(url, rule):
        return False
    if rule.article_pattern or (rule.list_pattern and re.search(rule.list_pattern, url)):
        return True
    path = path_of(url)
    return bool(_SECTION.fullmatch(path) or _PAGED.search(path) or _INDEX.search(path))


def _label(anchor: LexborNode) -> str:
    if anchor.attributes.get("rel") == "next":
        return "next"
    words = anchor.text(strip=True) or anchor.attributes.get("title") or ""
    if not words and (image := anchor.css_first("img[alt]")):
        words = image.attributes["alt"] or ""
    return " ".join(words[:MAX_LABEL].split())


def _informativeness(label: str) -> tuple[bool, int]:
    """Ranks a link's labels, so that the headline beats a picture's or a comment count."""
    return bool(label) and not _MORE_LABEL.match(label), len(label)


def _is_pager(label: str) -> bool:
    return len(label) < 16 and bool(_PAGER_LABEL.match(label.lstrip("<‹« ") or label))


def _layout(link: str, label: str, rule: SiteRule) -> Layout | None:
    if rule.article_pattern and is_article_url(link, rule):
        return "site_article"
    if rule.list_pattern and re.search(rule.list_pattern, link):
        return "site_list"
    path, is_article = path_of(link), is_article_url(link, rule)
    if _NOT_A_PAGE.search(path.partition("?")[0]) or (_SERVICE.search(path) and not is_article):
        return None
    leads_on = _is_pager(label) or (len(label) < 16 and _MORE_LABEL.match(label))
    if _PAGED.search(path) or (leads_on and not is_article):
        return None if rule.list_pattern else "site_list"
    syllables = len(_SYLLABLE.findall(label))
    if _INDEX.search(path):
        is_headline = syllables >= _SURE_SYLLABLES
    else:
        is_headline = syllables >= _HEADLINE_SYLLABLES or bool(_SLUG.search(path))
    if is_article or (is_headline and path != "/"):
        return None if rule.article_pattern else "site_article"
    return None


def _scope(url: str) -> str:
    path = path_of(url).partition("?")[0]
    if _HOME.fullmatch(path):
        return "/"
    return (
        path.rpartition("/")[0] + "/" if "." in path.rpartition("/")[2] else path.rstrip("/") + "/"
    )


def _is_section(link: str, scope: str) -> bool:
    path = path_of(link)
    folder = path.partition("?")[0]
    is_page = not _NOT_A_PAGE.search(folder) and not _SERVICE.search(path)
    return is_page and path != "/" and f"{folder}/".startswith(scope)
