"""One invented article in many designs, and the pages that are no article."""

import re

from tests.support.samples import PARAGRAPHS

TITLE = "图书馆新馆今天开放 首批读者排起长队"
TEXT = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
OTHERS = [f"地铁{number}号线下月开始试运行，沿线公交同步调整" for number in "一二三四五六"]
SUMMARY = "记者从交通部门获悉，新线路全长二十公里，共设十五座车站，预计每天运送十万人次。"
COMMENT = "终于开了，等了整整三年，周末就带孩子去看看，希望自习室的座位够用，停车也方便一些。"


def each(item, first=200_001):
    """`item` for each of the other articles, with its link as `{a}`."""
    links = (f'<a href="/a/{n}.html">{title}</a>' for n, title in enumerate(OTHERS, first))
    return "".join(item.format(a=link, summary=SUMMARY) for link in links)


def framed(main, title="本地_青禾新闻网", head=""):
    """With a logo for a heading, today's date, dated links and small print, all unnamed."""
    return f"""<html><head><title>{title}</title>{head}</head><body>
<div><h1><a href="/">青禾新闻网</a></h1><span>今天是2026年8月20日 星期四</span></div>
<div><a href="/">首页</a> <a href="/city/">本地</a> <a href="/login">登录</a></div>
<div><div>{main}</div>
<div><h3>热点排行</h3>
<ul>{each("<li>{a}<span>2026-08-01 07:00</span></li>", 300_001)}</ul></div></div>
<div>本网站所刊登的各种新闻、信息和各种专题专栏资料，均为青禾新闻网版权所有，未经授权禁止使用。</div>
</body></html>"""


WHEN = "2026-08-19 09:30"
DESIGNS = {
    "plain": f"<h1>{TITLE}</h1><div>{WHEN} 来源：青禾日报</div><div>{TEXT}</div>",
    "flat": f"<h2>{TITLE}</h2><p>发布时间：{WHEN}</p>{TEXT}<p>（责任编辑：小禾）</p>",
    "table": f"""<table><tr><td><font size=5><b>{TITLE}</b></font></td></tr>
<tr><td>日期：2026/8/19 9:30 【大 中 小】</td></tr>
<tr><td>{"<br><br>".join(PARAGRAPHS)}</td></tr></table>""",
    "date above": f"<header><time>2026年8月19日 09:30</time><h1>{TITLE}</h1></header>{TEXT}",
    "date in pieces": f"""<h1>{TITLE}</h1><div><em>2026</em><span><b>08</b>/<b>19</b></span><i
>09:30</i></div><div>{TEXT}</div>""",
    "clock apart": f"<h1>{TITLE}</h1><div>2026.08.19</div><div>09:30</div><div>{TEXT}</div>",
    "date below": f"<h1>{TITLE}</h1><div>{TEXT}</div><div>发表于 {WHEN}</div>",
    "updated": f"<h1>{TITLE}</h1><div>更新：2026-08-20 08:00</div><div>发布：{WHEN}</div>{TEXT}",
    "linked headline": f"""<h1><a href="/a/100001.html">{TITLE}</a></h1>
<div><a href="/2026/08/">{WHEN}</a> <a href="/by/1">小禾</a></div><div>{TEXT}</div>""",
    "broken headline": f"<h1>{TITLE.replace(' ', '<br>')}</h1><div>{WHEN}</div><div>{TEXT}</div>",
    "breadcrumb": f"""<ul><li><a href="/">首页</a></li><li>{TITLE}</li></ul>
<div class="title">{TITLE}</div><div>{WHEN}</div><div>{TEXT}</div>""",
    "sections": f"<h1>{TITLE}</h1><div>{WHEN}</div><div>"
    + "".join(f"<section><section><p><span>{p}</span></p></section></section>" for p in PARAGRAPHS)
    + "</div>",
    "comments": f"""<h1>{TITLE}</h1><div>{WHEN}</div><div>{TEXT}</div>
<div id="comments">{f"<div><b>读者</b> 2026-08-19 11:00<p>{COMMENT}</p></div>" * 20}</div>""",
    "unnamed comments": f"""<h1>{TITLE}</h1><div>{WHEN}</div><div>{TEXT}</div>
<div>{f"<div><div>读者 2026-08-19 11:00</div><p>{COMMENT}</p></div>" * 20}</div>""",
    "next article": f"""<div><h1>{TITLE}</h1><div>{WHEN}</div><div>{TEXT}</div></div>
<div><h1>{OTHERS[0]}</h1><div>2026-08-20 08:00</div><div>{f"<p>{SUMMARY}</p>" * 6}</div></div>""",
    "chatty byline": f"<h1>{TITLE}</h1><div>发布于{WHEN}，来源：青禾日报 我要评论！</div>{TEXT}",
    "site in heading": f"<h1>{TITLE}_本地_青禾新闻网</h1><div>{WHEN}</div>{TEXT}",
    "teasers": f"""<h1>{TITLE}</h1><div>{WHEN}</div><div>{TEXT}</div>
<div>{each("<div><h3>{a}</h3><p>{summary}</p><div>2026-08-02</div></div>")}</div>""",
    "inset": f"""<h1>{TITLE}</h1><div>{WHEN}</div><div><p>{PARAGRAPHS[0]}</p>
<aside><p>{SUMMARY}</p></aside><p>{PARAGRAPHS[1]}</p><p style="display: none">{SUMMARY}</p>
<p>{PARAGRAPHS[2]}</p><h4>相关阅读</h4>{each("<p>{a}</p>")}</div>""",
}

LISTS = {
    "plain": f"<ul>{each('<li>{a}<span>2026-08-19</span></li>')}</ul>",
    "dates first": each("<div><div>2026-08-19 09:30</div><div>{a}</div></div>"),
    "table": f"<table>{each('<tr><td>·</td><td>{a}</td><td>[2026-08-19]</td></tr>')}</table>",
    "summaries": each("<article><h2>{a}</h2><div>2026-08-19 09:30</div><p>{summary}</p></article>"),
    "flat summaries": f"<dl>{each('<dt>{a}</dt><dd>{summary}</dd>')}</dl>",
    "cards": each("<div>{a}</div>").replace("</a>", f"<p>{SUMMARY}</p><p>2026-08-19</p></a>"),
    "short labels": re.sub(">地铁.*?<", ">简讯<", each("<div>{a} 2026-08-19</div>")),
    "introduced": f"<p>{PARAGRAPHS[0]}</p><ul>{each('<li>{a}</li>')}</ul>",
}
