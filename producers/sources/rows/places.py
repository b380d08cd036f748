"""An imported row's platform, and the ids of the row and of what it answers."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from producers.sources.platforms.catalogue import platform_named
from producers.sources.rows.identity import HASHED_ID, read_id
from producers.sources.values import UnusableError, excerpt
from producers.sources.weibo.ids import time_of
from schemas.formats.mids import read_mid
from schemas.messages.documents import NEWS, WEIBO
from schemas.messages.pages import Dialect

COMMENT = "comment"

_NAME = re.compile(r"\w{1,30}")
_LONGEST_ID = 200


class Place(NamedTuple):
    platform: str = ""
    id: str = ""  # empty where the row's time, link or text must tell it
    parent_id: str = ""
    root_id: str = ""


NOWHERE = Place()


def place_of(texts: Mapping[str, str], dialect: Dialect) -> Place:
    """A cell may hold a platform's own id, or one of Moodtide's."""
    platform = platform_in(texts.get("platform", "")) or dialect.platform
    own, parent, root = texts.get("id", ""), texts.get("parent_id", ""), texts.get("root_id", "")
    parent, root = ("" if cell in ("0", own) else cell for cell in (parent, root))
    if platform in ("", WEIBO, NEWS):
        parent, root = _on_weibo(parent), _on_weibo(root)
        platform = platform or (WEIBO if (root or parent).isdecimal() else "")
        return Place(platform, "", parent or root, root or parent)
    root = root or parent
    if dialect.comments and not (root or _is_ours(platform, own)):
        root = texts.get("bid") or own
        own = "" if own == root else own
    own_id = "" if dialect.numbered else id_on(platform, COMMENT if root else "post", own)
    root_id = id_on(platform, "post", root)
    is_reply = root and parent not in ("", root)
    return Place(
        platform, own_id, id_on(platform, COMMENT, parent) if is_reply else root_id, root_id
    )


@lru_cache(maxsize=256)
def platform_in(cell: str) -> str:
    """A platform with no profile goes by the name that the file gives it."""
    if known := platform_named(cell):
        return known.name
    return cell.casefold() if _NAME.fullmatch(cell) else ""


def id_on(platform: str, kind: str, cell: str) -> str:
    """Such as `bilibili:comment:123`, since a platform may number each kind from 1."""
    if len(cell) > _LONGEST_ID:
        raise UnusableError("id too long", f"{excerpt(cell)} has over {_LONGEST_ID} characters")
    if not cell or _is_ours(platform, cell):
        return cell
    own, rounded = read_id(cell, None)
    if rounded and not cell.isdecimal():
        raise UnusableError(
            "id rounded by a spreadsheet",
            f"{excerpt(cell)} has lost digits: import the file as its collector wrote it",
        )
    return f"{platform}:{kind}:{own}"


def own_id_in(id_: str) -> str:
    """The platform's own, from one that `id_on` gave."""
    return id_.split(":", 2)[-1]


def _is_ours(platform: str, cell: str) -> bool:
    return cell.startswith(f"{platform}:") or bool(HASHED_ID.fullmatch(cell))


def _on_weibo(cell: str) -> str:
    if not cell or HASHED_ID.fullmatch(cell):
        return cell
    own, rounded = read_id(cell, None)
    mid = None if rounded else read_mid(own)
    return str(mid) if mid and time_of(mid) else ""
