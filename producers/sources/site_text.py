"""A page's bytes to text."""

from producers.sources.values import UnusableError, storable
from schemas.charsets import codec_of, decode_markup
from schemas.sources.site_rules import SiteRule

_RIVALS = (codec_of("gbk"), codec_of("big5"))


def decode(body: bytes, rule: SiteRule) -> str:
    if rule.force_encoding:
        return storable(body.decode(codec_of(rule.encoding), "replace"))
    text = None if rule.encoding else _plainly_utf8(body)
    if text is None and (text := decode_markup(body, rule.encoding)) is None:
        raise UnusableError(
            "encoding",
            f"the page is in neither UTF-8 nor {rule.encoding or 'GB or Big5'}, or holds half a "
            "character; a rule's `encoding` with `force_encoding = true` reads it all the same",
        )
    return storable(text)


def _plainly_utf8(body: bytes) -> str | None:
    """Weighing encodings against each other is slow, and needless where only one fits."""
    text = _strictly(body, "utf-8-sig")
    return None if text is None or any(_strictly(body, rival) for rival in _RIVALS) else text


def _strictly(body: bytes, encoding: str) -> str | None:
    try:
        return body.decode(encoding)
    except UnicodeDecodeError:
        return None
