"""`python -m benchmarks.headlines`: draws events to judge by reading, for docs/events.md."""

import random
from pathlib import Path

import click

import moodtide
from moodtide.cli.tables.base import excerpt
from moodtide.project import keep_to_local_services
from moodtide.queries.request import MOST_ROWS

_TEXT_CELLS = 110


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--day", "days", multiple=True, help="Only events that began then, as 2026-08-19.")
@click.option("--events", "size", type=click.IntRange(1), default=50, show_default=True)
@click.option("--posts", type=click.IntRange(0), default=6, show_default=True, help="Of each.")
@click.option("--seed", type=int, default=0, show_default=True)
def main(folder: Path, days: tuple[str, ...], size: int, posts: int, seed: int) -> None:
    """Prints the headline, the words and a few posts of random events of the project in FOLDER."""
    keep_to_local_services()
    chance = random.Random(seed)
    with moodtide.Project(folder) as project:
        events = [one for one in project.events() if not days or f"{one['began_at']:%F}" in days]
        print(f"Drawn from {len(events):,} events")
        for place, event in enumerate(chance.sample(events, min(size, len(events))), 1):
            print(f"\n{place}. {event['headline']} ({event['documents']:,} documents)")
            print("  ", *event["words"])
            found = project.posts(event=event["id"], limit=MOST_ROWS) if posts else []
            for post in random.Random(event["id"]).sample(found, min(posts, len(found))):
                print("   -", excerpt(f"{post['title']} {post['text']}", _TEXT_CELLS))


if __name__ == "__main__":
    main()
