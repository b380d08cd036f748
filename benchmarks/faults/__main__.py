"""`python -m benchmarks.faults`. It needs Linux, and leaves the projects and logs behind."""

import logging
import os
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.faults.cluster import sandbox
from benchmarks.faults.cluster.trial import run_cluster_trial
from benchmarks.faults.corpus import FILE_ROWS, Corpus, deal, invented_posts, multiplied, read_posts
from benchmarks.faults.outage import SAMPLES, run_outage
from benchmarks.faults.plan import CLUSTER_DECK, DECK_SIZE, Fault, seeded_plan
from benchmarks.faults.trial import Outcome, run_trial
from moodtide.runtime.local import jars
from moodtide.runtime.local.java import find_java
from schemas.errors import ServiceError

FLAT_GROWTH = 1.05  # from a fifth of the way into an outage, when the buffers are full, to its end


@dataclass(frozen=True)
class Setup:
    folder: Path
    corpus: Corpus
    seed: int


@click.group()
@click.option("--folder", required=True, type=click.Path(path_type=Path), help="A new folder.")
@click.option(
    "--posts",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Gzipped JSON Lines with `id` (a mid), `author` and `text`.  [default: invented posts]",
)
@click.option("--documents", type=click.IntRange(100), default=200_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.pass_context
def main(ctx: click.Context, folder: Path, posts: Path | None, documents: int, seed: int) -> None:
    """Disturb the whole system, and check its results. The status is 1 if any is wrong."""
    if folder.exists():
        raise click.UsageError(f"{folder} exists already.")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    originals = read_posts(posts) if posts else invented_posts()
    file_rows = min(FILE_ROWS, -(-documents // 100))  # so that a small run has many imports too
    ctx.obj = Setup(folder.resolve(), deal(multiplied(originals, documents), seed, file_rows), seed)


@main.command()
@click.option("--faults", default=3 * DECK_SIZE, show_default=True)
@click.option("--sabotage", is_flag=True, help="Acknowledge before writing, which must fail.")
@click.pass_obj
def storm(setup: Setup, faults: int, sabotage: bool) -> None:
    """Strike with seeded faults, and compare with an undisturbed run."""
    plan, started = seeded_plan(setup.seed, faults), time.monotonic()
    module = "benchmarks.faults.sabotage" if sabotage else "moodtide"
    disturbed = run_trial(setup.folder / "disturbed", setup.corpus, plan, module)
    _compare(setup, plan, started, disturbed)


@main.command()
@click.option("--faults", default=50, show_default=True)
@click.pass_obj
def cluster(setup: Setup, faults: int) -> None:
    """Cut links and kill leaders among three brokers, and compare with an undisturbed run."""
    if not sandbox.is_inside():
        try:
            sandbox.check_possible()
            find_java()
            if not jars.are_cached():  # nothing can be fetched from inside
                jars.download(os.environ.get("MOODTIDE_LOCAL_MAVEN_MIRROR", ""))
        except (sandbox.SandboxError, ServiceError) as error:
            raise click.ClickException(str(error)) from error
        sys.exit(sandbox.run_inside([sys.executable, *sys.orig_argv[1:]]))
    click.echo(f"The projects and their logs will stay in {setup.folder}.")
    plan, started = seeded_plan(setup.seed, faults, CLUSTER_DECK, longest_lead=3), time.monotonic()
    disturbed, handovers = run_cluster_trial(setup.folder, setup.corpus, plan)
    click.echo(f"Another broker took over during {handovers} faults.")
    _compare(setup, plan, started, disturbed)


@main.command()
@click.option("--seconds", default=300, show_default=True)
@click.pass_obj
def outage(setup: Setup, seconds: int) -> None:
    """Keep ClickHouse away under load, and watch the workers' memory."""
    found = run_outage(setup.folder / "outage", setup.corpus, seconds)
    problems = list(found.outcome.problems)
    for name, sizes in found.megabytes.items():
        early, peak = sizes[SAMPLES // 5], max(sizes[SAMPLES // 5 :])
        click.echo(
            f"{name}: {sizes[0]:.0f} MB before, {early:.0f} a fifth of the way in, then at most "
            f"{peak:.0f}; {found.log_lines[name]} log lines"
        )
        if peak > FLAT_GROWTH * early:
            problems.append(f"{name} kept growing")
    click.echo(f"{found.backlog:,} pages waited; up to date after {found.catch_up_seconds:.0f} s")
    _conclude(found.outcome, problems)


def _compare(setup: Setup, plan: list[Fault], started: float, disturbed: Outcome) -> None:
    kinds = ", ".join(f"{n} {kind}" for kind, n in Counter(f.kind for f in plan).most_common())
    click.echo(f"{len(plan)} faults in {time.monotonic() - started:.0f} s: {kinds}")
    _conclude(disturbed, disturbed.against(run_trial(setup.folder / "undisturbed", setup.corpus)))


def _conclude(outcome: Outcome, problems: list[str]) -> None:
    rows = ", ".join(f"{len(rows):,} {view}" for view, rows in outcome.views.items())
    click.echo(f"Rows: {rows}. Bad pages: {outcome.bad_pages}.")
    if problems:
        raise click.ClickException("\n".join(problems))
    click.echo("All is right.")


if __name__ == "__main__":
    main()
