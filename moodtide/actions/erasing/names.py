"""The documents that ids and links stand for."""

import re
from collections.abc import Sequence

from moodtide.runtime.pipeline import Pipeline
from producers.sources.urls import canonical_url
from schemas.errors import InputError
from schemas.formats.mids import comment_in_link, mid_in_link, read_mid
from streams.store import erasures
from streams.store.former_ids import former_ids_of

# A collector's links have it, and stored ones do not.
_ACCESS_TOKEN = re.compile(r"\?xsec_\w+=[^&#]*(?:&xsec_\w+=[^&#]*)*$")


def resolve(pipeline: Pipeline, names: Sequence[str]) -> tuple[set[str], set[str]]:
    """Returns the ids, and the links by which they were found. One unknown name stops them all."""
    project = pipeline.catalogue.database
    spellings = {name: spellings_of(name) for name in names}
    for name, former in former_ids_of(project, names).items():
        spellings[name].add(former)
    every = {spelling for some in spellings.values() for spelling in some}
    ids, known = erasures.already_erased(project, every), erasures.links_erased(project, every)
    links: set[str] = set()
    for generation in pipeline.catalogue.kept().values():  # an older one may have withdrawn rows
        found = erasures.find_ids(pipeline.make_ready(generation).database, every)
        ids.update(*found.values())
        links.update(found)
    known |= ids | links
    if unknown := [name for name, some in spellings.items() if not known & some]:
        more = f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else ""
        raise InputError(
            f"No document has the id or link {', '.join(map(repr, unknown[:5]))}{more}. "
            "Nothing was erased. `moodtide posts --format jsonl` shows ids."
        )
    return ids, links - ids


def spellings_of(name: str) -> set[str]:
    """A Weibo post has many links and two kinds of id, and an article's link may carry extras."""
    mid = comment_in_link(name) or mid_in_link(name) or read_mid(name)
    return {name, canonical_url(name) or name, _ACCESS_TOKEN.sub("", name), str(mid or name)}
