"""What a feed or a sitemap says of an article, carried to its parser in `Request.context`."""

import msgspec


class Hint(msgspec.Struct, frozen=True, omit_defaults=True):
    title: str = ""
    posted_at: int | None = None  # when it was published, never when it was changed


def write_hint(hint: Hint) -> str:
    return "" if hint == Hint() else msgspec.json.encode(hint).decode()


def read_hint(context: str) -> Hint:
    """An empty one where the context holds none."""
    try:
        return msgspec.json.decode(context, type=Hint)
    except msgspec.DecodeError:
        return Hint()
