"""A page's bytes to text."""

from producers.sources.values import UnusableError, storable
from schemas.formats.charsets import codec_of, decode_markup
from schemas.settings.sources.site_rules import SiteRule


def decode(body: bytes, rule: SiteRule) -> str:
    if rule.force_encoding:
        return storable(body.decode(codec_of(rule.encoding), "replace"))
    if (text := decode_markup(body, rule.encoding)) is None:
        raise UnusableError(
            "encoding",
            f"the page is in neither UTF-8 nor {rule.encoding or 'GB or Big5'}, or holds half a "
            "character; a rule's `encoding` with `force_encoding = true` reads it all the same",
        )
    return storable(text)
