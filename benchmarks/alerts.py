"""`python -m benchmarks.alerts PROJECT`: what a default route would have heard of a watch's past.

Every ten minutes it is shown the stored events, cut off at that time. An event's headline, words
and mood are those that it ended with. Turns are left out.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from moodtide.alerts.deciding import LOOKING_BACK_SECONDS, Scene, decide
from moodtide.alerts.standing import RIVALRY_SECONDS
from moodtide.alerts.triggers import Memory, Trigger
from moodtide.project import ProjectFolder
from moodtide.queries.catalog.trend import buckets_of
from moodtide.queries.recent import RecentEvent, RecentRequest, recent
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from schemas.settings.alerts import AlertSettings
from schemas.settings.watches import ALL
from streams.events.onsets import Hours

STEP = 600
LARGEST = 20


def until(one: RecentEvent, now: int) -> RecentEvent:
    event = one.event
    documents = event.documents[: bisect_left(event.documents, (now + 1, ""))]
    heard_at = event.heard_at[: event.voices_at(now)]
    return one._replace(event=replace(event, documents=documents, heard_at=heard_at))


def heard(results: Results, watch: str, events: list[RecentEvent]) -> Iterator[tuple[int, Trigger]]:
    collected = [bucket.start for bucket in buckets_of(results, Request(every="5m"))]
    buckets = buckets_of(results, Request(watch=watch, every="5m"))
    estimator, memory = results.estimator(watch), Memory([], 0)
    for now in range(
        min(one.event.detected_at for one in events) // STEP * STEP, collected[-1], STEP
    ):
        since = now - LOOKING_BACK_SECONDS
        fine = (bucket for bucket in buckets if bucket.start >= since)
        scene = Scene(
            settings=AlertSettings(),
            watch=watch,
            now=now,
            hours=Hours.until(now, fine, [time for time in collected if time >= since], estimator),
            grid=results.grid(Request()),
            series=[],
            events=[
                until(one, now)
                for one in events
                if one.event.detected_at <= now < one.event.last_at + RIVALRY_SECONDS
            ],
            watched=(),
            is_whole=lambda _: True,
        )
        yield from ((now, news) for news in map(memory.admit, decide(scene)) if news)


@click.command()
@click.argument("project", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--watch", default=ALL, show_default=True)
def main(project: Path, watch: str) -> None:
    with Results.open(ProjectFolder.open(project)) as results:
        request = RecentRequest(watches=[watch], baseline_seconds=0, events_since=0)
        (row,) = recent(results, request).rows
        days: Counter[str] = Counter()
        told = set()
        for now, news in heard(results, watch, list(row.events)):
            days[f"{results.moment(now):%m-%d}"] += 1
            line = f"{results.moment(now):%m-%d %H:%M} {'grown' if news.has_grown else news.kind}"
            if news.event:
                event = news.event.event
                told.add(event.id)
                line += f", {event.voices} voices, {(now - event.detected_at) // 60} minutes after"
                line += f" detection: {event.headline}"
            click.echo(line)
    largest = sorted(row.events, key=lambda one: -one.event.voices)[:LARGEST]
    click.echo(f"{len(row.events)} events, {days.total()} alerts. By day: {dict(days)}")
    click.echo(f"Told, of the {LARGEST} largest: {sum(one.event.id in told for one in largest)}")


if __name__ == "__main__":
    main()
