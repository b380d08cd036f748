"""How the page words what the server says. The README here says how an entry is written."""

import re
import tomllib
from functools import cache
from itertools import count
from pathlib import Path

from moodtide.wording import phrases_of

FOLDER = Path(__file__).parent
SLOT = re.compile(r"\{(\d+)(?::(\w+))?\}")


@cache
def messages_in(language: str) -> dict[str, str]:
    """By the message, with `{}` for each of its values."""
    written = {
        message: wording
        for path in sorted((FOLDER / language).glob("*.toml"))
        for message, wording in tomllib.loads(path.read_text("utf-8")).items()
    }
    if language != "en":
        return dict(phrases_of(language)["reasons"]) | written
    # A message that needs no other words may still quote one that does.
    return {one: _as_it_is(one, chinese) for one, chinese in messages_in("zh").items()} | written


def _as_it_is(message: str, translation: str) -> str:
    slots, places = {int(slot[1]): slot[0] for slot in SLOT.finditer(translation)}, count()
    # What the commands call a document, the page and the reports call a post.
    message = message.replace("document", "post").replace("Document", "Post")
    return re.sub(r"\{\}", lambda _: slots.get(place := next(places), f"{{{place}}}"), message)
