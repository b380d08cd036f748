"""Takes erased texts out of the documents that quote them."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from producers.sources.erased import Erased
from schemas.messages.documents import Document
from schemas.messages.pages import DeadLetter
from streams.enrich.analyzer import Analyzer
from streams.enrich.enricher import mood_of, searched_of, terms_of
from streams.store.documents import Content, DocumentVersion


def unquote(versions: list[DocumentVersion], erased: Erased, analyzer: Analyzer) -> None:
    """Replaces each version that quotes an erased text by one that is analysed without it."""
    for place, version in enumerate(versions if erased.digests else ()):
        if content := unquoted_content(version.content, erased):
            author, article = version.terms.author, version.terms.article
            left = Document(
                id=version.id,
                posted_at=version.posted_at,
                article=article,
                title=content.title,
                text=content.text,
                quoted=content.quoted,
            )
            (analysis,) = analyzer.read([left])
            versions[place] = replace(
                version,
                content=content,
                mood=mood_of(content, analysis, analyzer.model),
                terms=terms_of(content, analysis, author, article),
                folded=searched_of(content, analysis),
            )


def unquoted_letters(
    letters: Sequence[DeadLetter], lists: Callable[[], Erased]
) -> list[DeadLetter]:
    """A page may have been on its way to the log while `erase` ran."""
    erased = lists() if letters else Erased()
    return [replace(one, detail="") if erased.is_in(one.detail) else one for one in letters]


def unquoted_content(content: Content, erased: Erased) -> Content | None:
    """None if it quotes none. Otherwise it takes precedence over the content that it comes from."""
    text, quoted = erased.own_text(content.text), erased.quoted_by(content.url, content.quoted)
    if (text, quoted) == (content.text, content.quoted):
        return None
    return Content(content.precedence + 1, content.title, text, quoted, content.url)
