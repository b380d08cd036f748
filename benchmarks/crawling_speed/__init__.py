"""Pages crawled for a second of CPU, beside Scrapy."""

from benchmarks.crawling_speed.measuring import measure_crawl

__all__ = ["measure_crawl"]
