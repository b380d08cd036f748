"""`python -m benchmarks.labelled_posts DATA FOLDER`: joins our labels to the posts' texts.

The files that it writes are ordinary labelled files, for `moodtide train` and `moodtide evaluate`.
"""

import csv
import hashlib
from pathlib import Path

import click

from benchmarks.posts import Row, read_posts, write_posts
from schemas.formats.folding import simplify
from streams.text.cleaning import own_words

LABELS = Path(__file__).with_name("labels")
CORPORA = (
    "posts/weibo_2026-08",
    "posts/weibo_2020_outbreak",
    "emotion/ocemotion_train",
    "emotion/smp2020_virus_train",
    "emotion/weibo2018_train",
)


def read_labels(name: str) -> list[Row]:
    with (LABELS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def labelled_posts(data: Path, corpus: str) -> list[Row]:
    """Each row's `text` is what the pipeline would score of that post."""
    texts = {_id_of(post): post["text"] for post in read_posts(data / f"{corpus}.jsonl.gz")}
    rows = (
        row | {"text": own_words(simplify(texts[row["id"]]))}
        for row in read_labels(Path(corpus).name)
    )
    return [row for row in rows if row["text"]]


def _id_of(post: Row) -> str:
    return str(post.get("id") or hashlib.sha256(post["text"].encode()).hexdigest()[:12])


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(data: Path, folder: Path) -> None:
    """DATA holds the corpora, as gzipped JSON Lines. See benchmarks/labels/README.md."""
    folder.mkdir(parents=True, exist_ok=True)
    for corpus in CORPORA:
        rows = labelled_posts(data, corpus)
        for use in sorted({row.get("use", "train") for row in rows}):
            some = [row for row in rows if row.get("use", "train") == use]
            path = write_posts(folder / f"{Path(corpus).name}.{use}.jsonl", some)
            click.echo(f"{path}: {len(some):,} rows")


if __name__ == "__main__":
    main()
