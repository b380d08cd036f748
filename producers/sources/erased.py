"""What has been erased, and how to know its text where it is quoted, without keeping the text."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

import xxhash
from msgspec.structs import replace

from producers.sources.weibo.listing import QUOTED_CHARACTERS
from schemas.messages.documents import Document

# These count letters and digits. Stored digests depend on the first two, and on `_letters`.
_OPENINGS = range(24, 137, 8)  # the lengths at which a text that was cut short is compared
_SHORTEST_STUB = 64  # an erased text with fewer may just end in an ellipsis
_COMMONPLACE = 10  # with fewer different ones, anybody may have said the same
_MOST_LINES = 64  # of an erased text that is looked for among other lines
_WHOLE, _OPENING, _STUB = range(3)  # a stub is all that is known of an erased text that was cut

_PASSED_ON = re.compile(r"((?:// ?|^)@[\w·-]{1,30} ?[:：])")
_LABEL = re.compile(r"@?[\w·-]{1,30} ?[:：]")  # collectors put the author before a quotation
_CUT = re.compile(r"(?:\.\.\.|…) ?(?:全文|展开(?:全文)?)?c?\s*$")
# Each of Weibo's layouts spells emoticons and links in its own way.
_NOT_LETTERS = re.compile(r"\[[\w ]{1,12}\]|https?://[!-~]+|O?网页链接|[\W_]")
_HASHTAG = re.compile(r"#[^#\n]{1,64}#")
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
        text, quoted = self.own_text(document.text), self.quoted_by(document.url, document.quoted)
        if (text, quoted) == (document.text, document.quoted):
            return document
        return replace(document, text=text, quoted=quoted)

    def own_text(self, text: str) -> str:
        """Takes erased texts out of a `//@name:` chain. The words before and after them stay."""
        if not (self.digests and "//" in text):
            return text
        first, *parts = _PASSED_ON.split(text)
        kept = [first]
        for mark, said in zip(parts[::2], parts[1::2], strict=True):
            left = self._after_link(said) if mark[0] == "/" else said
            kept.append(mark + said if left == said else left)
        return text if (left := "".join(kept)) == text else self.own_text(left.strip())

    def quoted_by(self, url: str, text: str) -> str:
        return self.quotation(text, joined="?cid=" in url)

    def quotation(self, text: str, joined: bool = False) -> str:
        """Takes erased texts out of a quoted post.

        A comment's quotation is `joined`: its post, a line break, and the post which that reposts.
        """
        if not (text and self.digests):
            return text
        cut = len(text) in (QUOTED_CHARACTERS - 1, QUOTED_CHARACTERS)  # by us, with no mark
        left = self._without_post(text, cut)
        for end in (m.start() for m in re.finditer("\n", text)) if joined and left == text else ():
            post, original = text[:end], text[end + 1 :]
            halves = self._without_post(post, False, True), self._without_post(original, cut, True)
            if halves != (post, original):
                left = "\n".join(halves).strip()
                break
        return text if left == text else self.quotation(left, joined)

    def is_in(self, raw: str) -> bool:
        """Whether markup, JSON or a message holds an erased text."""
        if not self.digests:
            return False
        plain = html.unescape(_SYNTAX.sub("\n", _ESCAPE.sub(lambda m: chr(int(m[1], 16)), raw)))
        for part in _PASSED_ON.split(plain)[::2]:
            lines = [(line, letters) for line in part.split("\n") if (letters := _letters(line))]
            for start in range(len(lines)):
                said = ""
                for line, letters in lines[start : start + _MOST_LINES]:
                    said += letters
                    if len(set(said)) >= _COMMONPLACE and self._knows(said, _is_cut(line)):
                        return True
                    if len(said) >= _OPENINGS[-1]:
                        if self._knows(said, cut=True):
                            return True
                        break
        return False

    def _without_post(self, text: str, cut: bool, if_telling: bool = False) -> str:
        """Its author's words go only if all of them are an erased text, and so does each link."""
        own, *parts = _PASSED_ON.split(text)
        if not own and parts and parts[0][0] == "@":
            own, parts = parts[0] + parts[1], parts[2:]
        label = _LABEL.match(own)
        spellings = [own, own[label.end() :]] if label else [own]
        if any(
            self._is(said, cut and not parts) and (_is_telling(said) or not (if_telling or place))
            for place, said in enumerate(spellings)
        ):
            own = ""
        links = list(zip(parts[::2], parts[1::2], strict=True))
        kept = [
            mark + said
            for place, (mark, said) in enumerate(links, 1)
            if not (_is_telling(said) and self._is(said, cut and place == len(links)))
        ]
        return text if (left := own + "".join(kept)) == text else left.strip()

    def _after_link(self, said: str) -> str:
        """An article may go on after a link, so that ends at the first line that completes it."""
        end = 0
        for line in said.split("\n")[:_MOST_LINES]:
            end += len(line) + 1
            link, rest = said[: end - 1], said[end - 1 :]
            # What is known only by its start could end anywhere, so it must be all of one line.
            if _is_telling(link) and self._is(link, False, stubs=link == line):
                return rest if rest.strip() else ""
        return said

    def _is(self, text: str, cut: bool, stubs: bool = True) -> bool:
        return self._knows(_spelled(text), cut or _is_cut(text), stubs)

    def _knows(self, letters: str, cut: bool, stubs: bool = True) -> bool:
        if not letters:
            return False
        digests = [_digest(letters, _WHOLE), *(_stubs(letters) if stubs else ())]
        if cut and len(letters) >= _OPENINGS[0]:
            digests.append(_opening(letters, _lengths(letters)[-1]))
        return any(map(self._has, digests))

    def _has(self, digest: int) -> bool:
        place = bisect_left(self.digests, digest)
        return place < len(self.digests) and self.digests[place] == digest


def digests_of(title: str, text: str) -> Iterator[int]:
    """Of a document's own words, and not of those that it passes on."""
    for own, letters in _own_words(title, text):
        yield _digest(letters, _WHOLE)
        yield from (_opening(letters, length) for length in _lengths(letters))
        if _is_cut(own):
            yield from _stubs(letters)[-1:]


def digests_matching(title: str, text: str) -> Iterator[int]:
    """All by which a quotation of this document could be taken for one of an erased text."""
    yield from digests_of(title, text)
    for _, letters in _own_words(title, text):
        yield from _stubs(letters)


def whole_digests(title: str, text: str) -> Iterator[int]:
    return (_digest(letters, _WHOLE) for _, letters in _own_words(title, text))


def _own_words(title: str, text: str) -> Iterator[tuple[str, str]]:
    for part in (title, text):
        parts = _PASSED_ON.split(part)
        own = parts[2] if parts[1:] and parts[1].startswith("@") else parts[0]
        if letters := _spelled(own):
            yield own, letters


def _is_telling(text: str) -> bool:
    return len(set(_spelled(_HASHTAG.sub("", text)))) >= _COMMONPLACE


def _is_cut(text: str) -> bool:
    return bool(_CUT.search(text))


def _spelled(text: str) -> str:
    return "".join(map(_letters, text.split("\n")))


def _letters(line: str) -> str:
    return _NOT_LETTERS.sub("", _CUT.sub("", line)) if line else ""


def _lengths(letters: str) -> list[int]:
    return [length for length in _OPENINGS if length <= len(letters)]


def _opening(letters: str, length: int) -> int:
    return _digest(letters[:length], _OPENING)


def _stubs(letters: str) -> list[int]:
    return [_digest(letters[:n], _STUB) for n in _lengths(letters) if n >= _SHORTEST_STUB]


def _digest(letters: str, kind: int) -> int:
    return xxhash.xxh3_64_intdigest(letters.encode(), seed=kind)
