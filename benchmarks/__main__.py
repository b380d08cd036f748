"""`python -m benchmarks POSTS`: the figures of docs/performance.md."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click

PARTS = (
    *("import", "roles", "many-watches", "worker", "two-workers", "latency", "long-day"),
    *("new-watch", "history", "idle", "crawl", "starting"),
)


@click.command()
@click.argument("posts", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(PARTS), multiple=True)
@click.option(
    "--repeats",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="Of the import and of the workers' runs. A figure is the median.",
)
@click.option(
    "--sample",
    type=click.IntRange(1),
    default=3000,
    show_default=True,
    help="How many of the posts jieba with SnowNLP is timed on.",
)
@click.option(
    "--documents",
    type=click.IntRange(1),
    default=200_000,
    show_default=True,
    help="In the shorter history. The longer has ten times as many.",
)
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="Leave the two histories in this folder, or use those that are there.",
)
def main(
    posts: Path, only: tuple[str, ...], repeats: int, sample: int, documents: int, keep: Path | None
) -> None:
    """POSTS is gzipped JSON Lines of Weibo posts: id, posted_at, author and text."""
    # As the command line does, before numpy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from benchmarks.speed import (
        history,
        idle,
        latency,
        long_day,
        roles,
        starting,
        watches,
        whole_import,
        workers,
    )
    from benchmarks.speed.crawling.measuring import measure_crawl
    from moodtide.project import keep_to_local_services

    keep_to_local_services()
    parts: dict[str, Callable[[Path], None]] = {
        "import": lambda scratch: whole_import.measure_import(posts, scratch, repeats, sample),
        "roles": lambda scratch: roles.measure_roles(posts, scratch),
        "many-watches": lambda scratch: watches.measure_many_watches(posts, scratch, repeats),
        "long-day": lambda scratch: long_day.measure_long_day(posts, scratch),
        "new-watch": lambda scratch: watches.measure_new_watch(
            history.imported(posts, 10 * documents, keep or scratch)
        ),
        "worker": lambda scratch: workers.measure_worker(posts, scratch, repeats),
        "two-workers": lambda scratch: workers.measure_two_workers(posts, scratch, repeats),
        "latency": lambda scratch: latency.measure_latency(posts, scratch),
        "history": lambda scratch: history.measure_history(posts, keep or scratch, documents),
        "idle": lambda scratch: idle.measure_idle(posts, scratch),
        "crawl": measure_crawl,
        "starting": starting.measure_starting,
    }
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
    for name in only or PARTS:
        print(f"\n{name}", flush=True)
        with TemporaryDirectory(prefix="moodtide-benchmark-") as folder:
            parts[name](Path(folder))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
