"""What the search for a bad page relies on in the enricher."""

import json
from pathlib import Path

from schemas.messages.codec import encode
from schemas.messages.pages import ImportedPage
from schemas.settings.project import Settings
from streams.enrich.enricher import SLOW_TEXTS_A_STEP, Arrival
from streams.enrich.specimens import SPECIMENS
from streams.enrich.triage import EnricherSpec

SPEC = EnricherSpec(1, Settings().analysis, b"salt", frozenset(), Path())


def test_every_specimen_is_parsed_and_scored(builtin):
    taken, enriched = SPEC.enricher(builtin).enrich_some(SPECIMENS)
    assert (taken, enriched.dead_letters) == (len(SPECIMENS), [])
    assert [version.mood.scored for version in enriched.versions] == [True] * len(SPECIMENS)


def test_a_slow_scorer_is_allowed_time_for_every_few_texts_and_gives_the_same(builtin):
    steps = []

    class Slow:
        name, quick = builtin.name, False

        def score(self, texts):
            steps[-1] += len(texts)
            return builtin.score(texts)

    rows = [{"text": f"第{n}次这么高兴", "posted_at": "2025-03-01 12:00"} for n in range(50)]
    body = "\n".join(map(json.dumps, rows)).encode()
    columns, lines = {key: key for key in rows[0]}, list(range(50))
    page = ImportedPage(source="s", file="f", run="r", columns=columns, lines=lines, body=body)
    arrivals = [Arrival(0, 0, 1_750_000_000, encode(page))]
    slowly = SPEC.enricher(Slow()).enrich_some(arrivals, lambda _: steps.append(0))
    assert (sum(steps), max(steps)) == (50, SLOW_TEXTS_A_STEP)
    assert slowly == SPEC.enricher(builtin).enrich_some(arrivals)
