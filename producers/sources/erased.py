"""What has been erased, and how to know its text where it is quoted, without keeping the text."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

import xxhash
from msgspec.structs import replace

from schemas.messages.documents import Document

# These count letters and digits. Stored digests depend on the first two, and on `_letters`.
_TELLING = 64  # tell one text from another, and are fewer than Weibo leaves of a long one
_TELLING_IF_CUT = 24
_COMMONPLACE = 8  # with fewer, anybody may have said the same

_PASSED_ON = re.compile(r"((?:// ?|^)@[\w·-]{1,30} ?[:：])")
_LABEL = re.compile(r"[\w·-]{1,30} ?[:：]")  # collectors put the author before a quotation
_CUT = re.compile(r"(?:\.\.\.|…) ?(?:全文|展开(?:全文)?)?c?\s*$")
# Each of Weibo's layouts spells emoticons and links in its own way.
_NOT_LETTERS = re.compile(r"\[[\w ]{1,12}\]|https?://[!-~]+|O?网页链接|[\W_]")
_ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})")
_SYNTAX = re.compile(r"""<[^<>]{0,2000}>|\\+[nrt]|["']""")


@dataclass(frozen=True)
class Erased:
    ids: Set[str] = frozenset()
    before: int = 0
    digests: Sequence[int] = ()  # by `digests_of`, ascending

    @property
    def is_empty(self) -> bool:
        return not (self.ids or self.before)

    def covers(self, id_: str, posted_at: int | None) -> bool:
        return id_ in self.ids or 0 < (posted_at or 0) < self.before

    def unquoted(self, document: Document) -> Document:
        text, quoted = self.own_text(document.text), self.quotation(document.quoted)
        if (text, quoted) == (document.text, document.quoted):
            return document
        return replace(document, text=text, quoted=quoted)

    def own_text(self, text: str) -> str:
        """Takes erased texts out of a repost's `//@name:` chain. Its author's own words stay."""
        if not (self.digests and "//" in text):
            return text
        mark = next((mark for mark in _PASSED_ON.finditer(text) if mark[0][0] == "/"), None)
        if not mark or (chain := self._without(text[mark.start() :])) == text[mark.start() :]:
            return text
        return (text[: mark.start()] + chain).strip()

    def quotation(self, text: str) -> str:
        """Takes erased texts out of a quoted post. A comment quotes a repost and its original."""
        if not (text and self.digests):
            return text
        text = self._without(text, commonplaces=True)
        if (label := _LABEL.match(text)) and (said := text[label.end() :]) != self._without(said):
            return self.quotation(self._without(said))
        return text

    def is_in(self, raw: str) -> bool:
        """Whether markup, JSON or a message holds an erased text."""
        if not self.digests:
            return False
        plain = html.unescape(_SYNTAX.sub("\n", _ESCAPE.sub(lambda m: chr(int(m[1], 16)), raw)))
        return any(self._find(said.split("\n"), False) for said in _PASSED_ON.split(plain)[::2])

    def _without(self, text: str, commonplaces: bool = False) -> str:
        parts = ["", *_PASSED_ON.split(text)]
        for place in range(1, len(parts), 2):
            lines = parts[place].split("\n")
            is_first = not any(parts[: place - 1]) and not parts[place - 1].startswith("/")
            if found := self._find(lines, commonplaces and is_first):
                del lines[found]
                left = "\n".join(lines)
                parts[place - 1 : place + 1] = [parts[place - 1], left] if left.strip() else []
                return self._without("".join(parts).strip(), commonplaces)
        return text

    def _find(self, lines: Sequence[str], commonplaces: bool) -> slice | None:
        """The lines of an erased text. A long one is known by its start, so the rest go with it."""
        spelled = [(n, letters) for n, line in enumerate(lines) if (letters := _letters(line))]
        for start, (first, _) in enumerate(spelled):
            said = ""
            for last, letters in spelled[start : start + _TELLING]:
                said += letters
                if len(said) >= _TELLING:
                    if self._has(_digest(said)):
                        return slice(first, None)
                    break
                at_an_end = start == 0 or last == spelled[-1][0]
                telling = len(said) >= _COMMONPLACE or (commonplaces and at_an_end)
                is_cut = len(said) >= _TELLING_IF_CUT and _CUT.search(lines[last])
                if (telling and self._has(_digest(said))) or (is_cut and self._has(_opening(said))):
                    return slice(first, last + 1)
        return None

    def _has(self, digest: int) -> bool:
        place = bisect_left(self.digests, digest)
        return place < len(self.digests) and self.digests[place] == digest


def digests_of(title: str, text: str) -> Iterator[int]:
    """Of a document's own words, and not of those that it passes on."""
    for part in (title, text):
        parts = _PASSED_ON.split(part)
        own = parts[2] if parts[1:] and parts[1].startswith("@") else parts[0]
        if said := "".join(map(_letters, own.split("\n"))):
            yield _digest(said)
            if len(said) >= _TELLING_IF_CUT:
                yield _opening(said)


def _letters(line: str) -> str:
    return _NOT_LETTERS.sub("", _CUT.sub("", line)) if line else ""


def _digest(letters: str) -> int:
    return xxhash.xxh3_64_intdigest(letters[:_TELLING].encode())


def _opening(letters: str) -> int:
    return xxhash.xxh3_64_intdigest(letters[:_TELLING_IF_CUT].encode(), seed=1)
