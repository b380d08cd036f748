"""How fast articles are read with no rule: `python -m benchmarks.articles FOLDER`."""

import time
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from producers.sources.parsing import parse
from schemas.messages.pages import FetchedPage

ROUNDS = 5


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Time the parser on the *.html files in FOLDER."""
    url, zone = "https://news.example/a/100001.html", ZoneInfo("Asia/Shanghai")
    pages = [
        FetchedPage(source="", layout="site_article", url=url, fetched_at=0, body=file.read_bytes())
        for file in sorted(folder.glob("*.html"))
    ]
    if not pages:
        raise click.UsageError(f"{folder} holds no *.html file.")
    parse(pages[0], zone)  # the first loads the parser
    started = time.process_time()
    for page in pages * ROUNDS:
        parse(page, zone)
    rate = len(pages) * ROUNDS / (time.process_time() - started)
    size = sum(len(page.body) for page in pages) / len(pages) / 1000
    click.echo(f"{len(pages)} pages of {size:.0f} KB on average: {rate:.0f} a CPU-second")


if __name__ == "__main__":
    main()
