"""Folds and stamps the documents that an earlier release stored, so that no replay is needed."""

from schemas.formats.folding import simplify
from schemas.matcher import folded_text
from streams.store.documents import Addition, Searched, write_additions
from streams.store.generations import Generation
from streams.store.portions import Portions
from streams.watches.inheritance import stamp_comments
from streams.watches.membership import DOCUMENTS_A_WRITE
from streams.watches.stamps import Stamper

_UNFOLDED = "present AND tupleElement(folded, 'precedence') < precedence"


def upgrade_documents(generation: Generation) -> None:
    """If it is cut off, the next call goes on with the documents that are left."""
    database = generation.database
    if not database.value("SELECT count() FROM folding_owed"):
        return
    stamper = Stamper(generation.watch_list.entries, generation.analysis.vocabulary)
    for portion in Portions(database, "merged", _UNFOLDED, DOCUMENTS_A_WRITE, "text"):
        additions = []
        for time, id_, precedence, kind, *parts in database.rows(
            "SELECT posted_at, id, precedence, kind, title, text, quoted "
            f"FROM merged WHERE {portion}"
        ):
            version = Searched(precedence, kind, *folded_text(*map(simplify, parts)))
            additions.append(Addition(time, id_, *stamper.stamp(version), version))
        write_additions(database, additions)
    stamp_comments(database, stamper, "true")
    database.run("ALTER TABLE copies MATERIALIZE INDEX bigrams")
    database.run("TRUNCATE TABLE folding_owed")
