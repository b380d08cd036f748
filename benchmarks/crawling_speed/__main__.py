"""`python -m benchmarks.crawling_speed [PAGES]`"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.crawling_speed import measure_crawl
from benchmarks.crawling_speed.measuring import PAGES
from moodtide.project import keep_to_local_services


@click.command()
@click.argument("pages", type=click.IntRange(100), default=PAGES)
def main(pages: int) -> None:
    """Crawl a loopback site of PAGES pages with Moodtide and with Scrapy."""
    keep_to_local_services()
    with TemporaryDirectory(prefix="moodtide-benchmark-") as folder:
        measure_crawl(Path(folder), pages)


main()
