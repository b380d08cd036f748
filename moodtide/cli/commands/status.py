"""`moodtide status`"""

from collections.abc import Sequence
from pathlib import Path

import click
from rich.filesize import decimal

from moodtide.cli.output import write_json_lines
from moodtide.cli.tables.base import show_line, show_table
from moodtide.project import ProjectFolder
from moodtide.queries.results import Results
from moodtide.queries.status import CrawlStatus, DeadLetters, FeedStatus, Status, read_status
from moodtide.terminal import clock, counted, percent
from schemas.messages.health import NodeHealth
from schemas.messages.topics import ROLES
from schemas.settings.watches import ALL

_MOST_ROWS = 20


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "jsonl"], False),
    default="table",
    show_default=True,
)
@click.pass_obj
def command(folder: Path | None, form: str) -> None:
    """Show what is stored, the sources and their gaps, the nodes, lag and dead letters."""
    with Results.open(ProjectFolder.open(folder)) as results:
        status = read_status(results)
    if form == "table":
        _show_status(status)
    else:
        write_json_lines([status])


def _show_status(status: Status) -> None:
    span = f", {clock(status.span[0])} to {clock(status.span[1])}" if status.span else ""
    show_line(f"{counted(status.documents[ALL], 'document')}{span}", "bold")
    facts = {
        "Watches": ", ".join(f"{name} {n:,}" for name, n in sorted(status.documents.items())),
        "Results": _describe_results(status),
        "Log": _describe_log(status),
        "Workers": _describe_workers(status),
    }
    for name, fact in facts.items():
        show_line(f"{name:8} {fact}")
    if status.crawl:
        _show_crawl(status.crawl)
    if status.feeds:
        _show_feeds(status.feeds)
    show_line()
    if status.dead_letters:
        show_table(
            ["~source", "~reason", ">count", "latest", "~the first"],
            (
                [
                    dead.source,
                    dead.reason,
                    f"{dead.letters:,}",
                    clock(dead.last_at),
                    ": ".join(filter(None, (dead.origin, dead.item, dead.detail))),
                ]
                for dead in status.dead_letters[:_MOST_ROWS]
            ),
            f"Dead letters: {sum(dead.letters for dead in status.dead_letters):,}",
        )
        _show_tracebacks(status.dead_letters[:_MOST_ROWS])
    else:
        show_line("No dead letters.")
    for warning in status.warnings:
        show_line(warning, "yellow")


def _show_tracebacks(dead_letters: Sequence[DeadLetters]) -> None:
    for dead in dead_letters:
        if dead.traceback:
            show_line()
            show_line(f"The first {dead.reason} in {dead.source}, on {dead.origin}:", "bold")
            for line in dead.traceback.splitlines():
                show_line(line)


def show_nodes(nodes: Sequence[NodeHealth]) -> None:
    show_table(
        ["node", ">tasks a minute", ">share", ">pending", ">done", ">failed"],
        (
            [
                node.name,
                f"{node.weight:,.0f}",
                percent(node.share),
                *(f"{count:,}" for count in (node.pending, node.completed, node.failed)),
            ]
            for node in nodes
        ),
        "Crawler nodes",
    )


def _show_crawl(crawl: CrawlStatus) -> None:
    show_line()
    show_table(
        ["source", "state", ">queued", ">pages", ">failed", "last page"],
        (
            [
                source.name,
                source.state,
                *(f"{count:,}" for count in (source.queued, source.pages, source.failed)),
                clock(source.last_page_at) if source.last_page_at else "",
            ]
            for source in crawl.sources
        ),
        f"Sources, as of {clock(crawl.at)}",
    )
    for source in crawl.sources:
        if source.advice:
            show_line(f"{source.name}: {source.advice}", "yellow")
    show_line()
    if crawl.nodes:
        show_nodes(crawl.nodes)
    else:
        show_line("No crawler node has been heard from.", "yellow")
    if crawl.gaps:
        show_line()
        show_table(
            ["source", "from", "to", "~reason"],
            (
                [g.source, clock(g.starts_at), clock(g.ends_at) if g.ends_at else "now", g.reason]
                for g in crawl.gaps[-_MOST_ROWS:]
            ),
            f"Gaps: {len(crawl.gaps):,}",
        )


def _show_feeds(feeds: Sequence[FeedStatus]) -> None:
    show_line()
    show_table(
        ["source", "type", ">files", "last rows", "last looked at"],
        (
            [
                feed.name,
                feed.type,
                "" if feed.files is None else f"{feed.files:,}",
                clock(feed.last_rows_at) if feed.last_rows_at else "",
                clock(feed.looked_at) if feed.looked_at else "never",
            ]
            for feed in feeds
        ),
        "Folders and inboxes",
    )
    for feed in feeds:
        for problem in feed.problems:
            show_line(": ".join(filter(None, (feed.name, problem.place, problem.reason))), "yellow")
        if feed.more_problems:
            show_line(f"{feed.name}: and {feed.more_problems:,} more.", "yellow")


def _describe_results(status: Status) -> str:
    parts = [f"generation {status.generation}, model {status.model}"]
    if status.previous:
        parts.append(f"`replay --undo` goes back to {status.previous}")
    parts += [f"a replay has not yet switched to {number}" for number in status.unfinished]
    return "; ".join([*parts, f"{decimal(status.results_bytes)} on disk"])


def _describe_log(status: Status) -> str:
    parts = [counted(status.log.pages, "page")] if status.log else []
    if status.log_bytes is not None:
        parts.append(f"{decimal(status.log_bytes)} on disk")
    days = status.retention_days
    return "; ".join([*parts, f"pages are kept {f'for {days:g} days' if days else 'for ever'}"])


def _describe_workers(status: Status) -> str:
    if not status.log:
        return "not running"
    lags = ", ".join(f"{agent} {lag:,}" for agent, lag in status.log.lag.items())
    staffed = [role for role in ROLES if role not in status.log.unstaffed]
    only = f" only {', '.join(staffed)}" if status.log.unstaffed else ""
    return f"{f'running{only}' if staffed else 'not running'}; messages behind: {lags}"
