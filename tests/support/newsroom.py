"""The pages of a small news site with a feed, for `loopback.serving`."""

from html import escape

TEXT = "本市地铁三号线今天上午开通，首班车从东站准时发出，沿线居民排队体验，都说出行方便多了。"


def front(*links, feed="/rss.xml", title="晨报"):
    """A number is an article of its own."""
    urls = (f"/article/{link}.html" if isinstance(link, int) else link for link in links)
    named = feed and f'<link rel="alternate" type="application/rss+xml" title="要闻" href="{feed}">'
    items = "".join(f'<li><a href="{url}">地铁三号线今天上午正式开通运营</a></li>' for url in urls)
    return f"<head><title>{escape(title)}</title>{named}</head><body><ul>{items}</ul>"


def feed(*urls, title="晨报要闻"):
    items = "".join(f"<item><link>{url}</link></item>" for url in urls)
    return f"<rss><channel><title>{escape(title)}</title>{items}</channel></rss>"


def article(title):
    return (
        f"<title>{escape(title)}</title><article><h1>{escape(title)}</h1>"
        f"<p><time>2026-08-19 09:30</time></p><div>{f'<p>{TEXT}</p>' * 3}</div></article>"
    )


def answering(pages):
    """Any article is there, unless `pages` says otherwise."""

    def answer(path):
        usual = article(f"第{path[9:-5]}篇") if path.startswith("/article/") else (404, {}, "")
        return pages.get(path, usual)

    return answer
