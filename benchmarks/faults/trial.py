"""A whole run, and what is wrong with its results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.faults.bad_pages import Letter, wrong_letters
from benchmarks.faults.corpus import Corpus
from benchmarks.faults.plan import Fault
from benchmarks.faults.stage import Stage, staged
from benchmarks.faults.striking import strike_all
from benchmarks.snapshot import Snapshot, mismatches, snapshot


@dataclass(frozen=True)
class Outcome:
    views: Snapshot
    bad_pages: int
    problems: list[str]  # those that show without another run

    def against(self, undisturbed: "Outcome") -> list[str]:
        return undisturbed.problems + self.problems + mismatches(undisturbed.views, self.views)


def run_trial(
    folder: Path, corpus: Corpus, plan: Sequence[Fault] = (), worker_module: str = "moodtide"
) -> Outcome:
    with staged(folder, corpus, worker_module) as stage:
        letters = strike_all(stage, plan)
        stage.finish()
        return outcome_of(stage, corpus, letters)


def outcome_of(stage: Stage, corpus: Corpus, letters: set[Letter]) -> Outcome:
    pipeline = stage.pipeline
    database = pipeline.catalogue.database
    views = pipeline.retry(lambda: snapshot(pipeline.settings.clickhouse))
    ids = [one for (one,) in database.rows("SELECT id FROM documents")]
    counted = database.value(
        "SELECT sum(documents) FROM series WHERE watch = 'all' AND kind = 'all' AND grain = '1d'"
    )
    problems = wrong_letters(pipeline, letters)
    if lost := corpus.ids.difference(ids):
        problems.append(f"lost: {len(lost):,} documents, such as {min(lost)}")
    if not len(ids) == counted == len(corpus.ids):
        problems.append(f"{len(corpus.ids):,} posted, {len(ids):,} stored, {counted:,} counted")
    return Outcome(views, len(letters), problems)
