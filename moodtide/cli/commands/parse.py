"""`moodtide parse`: a saved response in, its documents out."""

from collections import Counter
from pathlib import Path

import click
import msgspec

from moodtide.actions.parsing import parse_saved
from moodtide.cli.document_rows import document_row
from moodtide.project import ProjectFolder
from moodtide.terminal import messages
from producers.sources.parsed import Parsed
from producers.sources.urls import host_of

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("parse")
@click.argument("file", type=_FILE)
@click.option(
    "--url", metavar="URL", required=True, help="Where the response came from. Picks the parser."
)
@click.option(
    "--fetched-at",
    metavar="TIME",
    help="When it was fetched, for dates such as 5分钟前.  [default: when FILE was saved]",
)
@click.option(
    "--rule",
    "rule_file",
    metavar="FILE",
    type=_FILE,
    help="A site's rule, in TOML or XML.  [default: that of the source on the URL's host]",
)
@click.option(
    "--as",
    "kind",
    type=click.Choice(["list", "article"]),
    help="What a site's page is.  [default: as its address and its content suggest]",
)
@click.pass_obj
def command(
    folder: Path | None,
    file: Path,
    url: str,
    fetched_at: str | None,
    rule_file: Path | None,
    kind: str | None,
) -> None:
    """Print the documents in a saved response, as JSON lines.

    Nothing is fetched. The pages that a crawl would go on to are listed on standard error.
    """
    settings = ProjectFolder.open(folder).settings
    found = parse_saved(settings, file, url, fetched_at, rule_file, kind)
    for document in found.parsed.documents:
        # As bytes, since JSON Lines is UTF-8 in any locale.
        click.echo(msgspec.json.encode(document_row(document, settings.zone)))
    _summarise(found.parsed, found.read_as, found.hosts)


def _summarise(parsed: Parsed, read_as: str, hosts: set[str]) -> None:
    for rejection in parsed.rejections:
        parts = (rejection.item, rejection.reason, rejection.detail)
        messages.print("Rejected " + ": ".join(filter(None, parts)))
    if any(document.posted_at is None for document in parsed.documents):
        messages.print("With no date it would join no series. A rule's `date` can point to one.")
    followed, strays = [], Counter[str]()
    for request in parsed.requests:
        if request.layout == "weibo" or host_of(request.url) in hosts:
            followed.append(request)
        else:
            strays[host_of(request.url)] += 1
    for request in followed:
        kind = "article" if request.layout == "site_article" else "list"
        if request.layout == "weibo" and request.label:
            kind = request.label
        lead = f"{request.part.title()} page of this article" if request.part else f"Next {kind}"
        messages.print(f"{lead}: {request.url}")
    if strays:
        counts = ", ".join(f"{count} to {name}" for name, count in strays.most_common())
        messages.print(f"Links that are followed only to a source's `other_hosts`: {counts}.")
    messages.print(
        f"{read_as}: {parsed.verdict}. "
        f"Documents: {len(parsed.documents)}. Links to follow: {len(followed)}."
    )
