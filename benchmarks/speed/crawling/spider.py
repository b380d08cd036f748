"""Scrapy's side, run as a script: `spider.py URL FOLDER CONCURRENCY pages|lists`."""

import sys
from collections.abc import AsyncIterator
from hashlib import sha1
from pathlib import Path
from urllib.parse import urlsplit

from scrapy.crawler import CrawlerProcess
from scrapy.http import Request, Response
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

ARTICLE = r"/\d+\.html$"


def crawl(url: str, folder: Path, concurrency: int, links_of: str) -> None:
    """Takes links from all `pages`, or is told an article's address and takes them from `lists`."""
    host = urlsplit(url).netloc
    if links_of == "lists":
        chosen = [
            Rule(LinkExtractor(allow=ARTICLE, allow_domains=host), "store"),
            Rule(LinkExtractor(deny=ARTICLE, allow_domains=host), "store", follow=True),
        ]
    else:
        chosen = [Rule(LinkExtractor(allow_domains=host), "store", follow=True)]

    class Spider(CrawlSpider):
        name = "newspaper"
        rules = chosen

        async def start(self) -> AsyncIterator[Request]:
            yield Request(url)  # by default it would escape the filter, and be fetched again

        def store(self, response: Response) -> None:
            (folder / sha1(response.url.encode()).hexdigest()).write_bytes(response.body)

        parse_start_url = store

    process = CrawlerProcess(
        {
            "ROBOTSTXT_OBEY": True,
            "CONCURRENT_REQUESTS": concurrency,
            "CONCURRENT_REQUESTS_PER_DOMAIN": concurrency,
            "LOG_LEVEL": "ERROR",
            # Moodtide has none of these either.
            "COOKIES_ENABLED": False,
            "HTTPPROXY_ENABLED": False,
            "METAREFRESH_ENABLED": False,
            "REFERER_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(Spider)
    process.start()


if __name__ == "__main__":
    crawl(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
