"""Reads the posts that a report quotes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from urllib.parse import urlsplit

from moodtide.queries.results import Results
from moodtide.report import choosing
from moodtide.report.excerpts import LENGTH, excerpt, quotable
from moodtide.report.facts import Quote
from streams.core.grid import Span
from streams.emotion.evidence.cue_places import cue_places
from streams.emotion.evidence.posts import Post
from streams.text.words import segmenter_for
from streams.watches.coverage import earliest
from streams.watches.documents import posts_at
from streams.watches.selection import Selection

_CANDIDATES = 40
_CANDIDATE_ACCOUNTS = 60  # the earliest: later posts take the facts as known, and give advice


class Quoter:
    """Where there is a choice, it quotes no post twice."""

    def __init__(self, results: Results, span: Span) -> None:
        self._evidence, self._span = results.evidence, span
        self._database = results.generation.database
        self._segmenter = segmenter_for(results.generation.recipe.vocabulary)
        self._quoted: set[str] = set()

    def first(self, selection: Selection) -> Quote | None:
        found = self._earliest(selection, 1)
        return self.quote(found[0]) if found else None

    def account(
        self, selection: Selection, words: Collection[str], ids: Sequence[str] = ()
    ) -> Quote | None:
        """Of these documents, or else of all, the one that says what happened."""
        found = self._earliest(selection, _CANDIDATE_ACCOUNTS, ids)
        post = choosing.account([one for one in found if one["id"] not in self._quoted], words)
        return self.quote(post, length=choosing.TELLING_LENGTH) if post else None

    def opinions(self, selection: Selection, phrases: Collection[str], limit: int) -> list[Quote]:
        """Salient posts that were not quoted yet."""
        found = self._evidence.salient(selection, self._span, max(_CANDIDATES, 2 * limit))
        return self.among(found, phrases, limit)

    def among(self, found: Sequence[Post], phrases: Collection[str], limit: int) -> list[Quote]:
        fresh = [post for post in found if post["id"] not in self._quoted]
        best = choosing.opinions(fresh, phrases)[:limit]
        return [self.quote(post, phrases) for post in self._evidence.with_cues(best)]

    def example(self, selection: Selection, phrases: Collection[str]) -> Quote | None:
        """A person's post if possible, but any rather than none."""
        of_people = [] if selection.kind else [replace(selection, kind="personal")]
        for tried in (*of_people, selection):
            if found := self.opinions(tried, phrases, 1):
                return found[0]
        others = choosing.opinions(self._earliest(selection, _CANDIDATES), phrases)
        return self.quote(others[0], phrases) if others else None

    def quote(self, post: Post, phrases: Collection[str] = (), length: int = LENGTH) -> Quote:
        self._quoted.add(post["id"])
        text = excerpt(quotable(post["title"], post["text"]), phrases, length)
        # What makes a post neutral is any word at all, and explains nothing.
        cues = post.get("cues") if post["emotion"] != "neutral" else None
        time = post["posted_at"]
        return Quote(
            posted_at=int(time.timestamp()) if isinstance(time, datetime) else time,
            text=text,
            url=web_link(post["url"]),
            is_news=post["kind"] == "news",
            emotion=post["emotion"],
            cues=cue_places(text, cues or (), self._segmenter),
            counts={key: post[key] for key in ("likes", "comments", "reposts") if post[key]},
        )

    def _earliest(self, selection: Selection, limit: int, ids: Sequence[str] = ()) -> list[Post]:
        keys = earliest(self._database, selection, self._span, limit, ids)
        return posts_at(self._database, keys)


def web_link(url: str) -> str:
    """Empty for any other scheme, and for an address with a login in it."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    is_web = url.lower().startswith(("http://", "https://")) and url.isprintable()
    return url if is_web and parts.hostname and "@" not in parts.netloc else ""
