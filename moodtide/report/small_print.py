"""Says what a report covers, and what it may have missed."""

from dataclasses import dataclass

from moodtide.queries.claims.holes import Hole
from moodtide.queries.digest.rows import Digest
from moodtide.wording import Wording

MOST_HOLES = 6
_MOST_SOURCES = 8


@dataclass(frozen=True)
class SmallPrint:
    say: Wording
    facts: Digest

    def gaps(self) -> list[str]:
        say, holes, doubts = self.say, self.facts.now.holes, self.facts.doubts
        longest = sorted(holes, key=lambda hole: hole.span[0] - hole.span[1])[:MOST_HOLES]
        told = [self._hole(hole) for hole in sorted(longest)]
        if more := len(holes) - len(longest):
            told.append(say("gaps.more", gaps=say.count("gaps", more)))
        if doubts.backlog:
            told.append(say("gaps.backlog"))
        if doubts.dead_letters:
            told.append(say("gaps.dead_letters", pages=say.count("pages", doubts.dead_letters)))
        told = told or [say("gaps.none")]
        if doubts.undated:
            told.append(say("gaps.undated", articles=say.count("articles", doubts.undated)))
        if doubts.only_imported:
            told.append(say("gaps.only_imported"))
        return told

    def scope(self) -> list[str]:
        """The conditions that a post had to meet, those of the watches around a facet too."""
        say = self.say
        conditions = []
        for watch in reversed(self.facts.watch.line if self.facts.watch else ()):
            conditions += [
                say(
                    f"scope.{key}", names=say.listed(say("marks.quoted", text=one) for one in names)
                )
                for key in ("any", "all", "none", "sources")
                if (names := getattr(watch, key))
            ]
            conditions += [say(f"head.only_{watch.kind}")] if watch.kind else []
        return list(dict.fromkeys(conditions))

    def comments(self) -> str:
        """Or a reader would take every document counted for one that holds the phrases."""
        line = self.facts.watch.line if self.facts.watch else ()
        by_post = any((watch.any or watch.all) and not watch.own_text for watch in line)
        is_said = by_post and self.facts.selection.level != "posts"
        return self.say("scope.comments") if is_said else ""

    def sources(self) -> str:
        say, sources = self.say, list(self.facts.now.sources.items())
        names = [say("method.source", name=n, posts=say.count("posts", d)) for n, d in sources]
        shown = names if len(names) <= _MOST_SOURCES else [*names[:_MOST_SOURCES], "…"]
        return say("method.sources", names=say.listed(shown))

    def _hole(self, hole: Hole) -> str:
        when, reason = self.say.span(hole.span), self.say.reason(hole.reason)
        return self.say(f"gaps.{hole.cause}", when=when, source=hole.source, reason=reason)
