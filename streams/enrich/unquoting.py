"""Takes erased texts out of the documents that quote them."""

from producers.sources.erased import Erased
from streams.store.documents import Content


def unquoted_content(content: Content, erased: Erased) -> Content | None:
    """None if it quotes none. Otherwise it takes precedence over the content that it comes from."""
    text, quoted = erased.own_text(content.text), erased.quotation(content.quoted)
    if (text, quoted) == (content.text, content.quoted):
        return None
    return Content(content.precedence + 1, content.title, text, quoted, content.url)
