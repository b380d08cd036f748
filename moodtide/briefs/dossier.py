"""What a model is told: a report's facts and posts, each under an id that it can cite."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from moodtide.queries.digest.excerpts import masked
from moodtide.queries.digest.rows import Digest, Opinion, Quote
from moodtide.report.blocks import shown
from moodtide.report.sentences import Sentences
from moodtide.wording import Wording

MOST_FACTS, MOST_POSTS = 50, 30
_LONGEST = 600  # characters of one fact or post
_VIEWPOINTS = 5  # of each event
# Variation selectors, joiners and fillers, which count as marks or letters and show nothing.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    r"\U000e0100-\U000e01ef]"
)
LINK = re.compile(
    r"(?:[a-z][a-z0-9+.-]{0,20}://|www\.)[!-~]*"
    r"|(?<![a-z0-9-])(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}(?![a-z0-9])(?:/[!-~]*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Dossier:
    say: Wording
    subject: str
    facts: Mapping[str, str]  # F1, F2, …
    posts: Mapping[str, Quote]  # P1, P2, … Only their texts are sent.
    terms: frozenset[str]  # the topic's own words, such as 七夕, whose numerals count nothing

    @classmethod
    def of(cls, digest: Digest, language: str) -> "Dossier":
        tell, watches = Sentences.of(digest, language), digest.watch.line if digest.watch else ()
        facts = dict.fromkeys(_bare(fact) for fact in _facts(tell) if fact)
        posts: dict[str, Quote] = {}
        for post in _posts(digest):
            if post and (text := _bare(post.text)):
                posts.setdefault(text, replace(post, text=text, cues=()))
        return cls(
            say=tell.say,
            subject=_bare(tell.subject()),
            facts={f"F{n}": fact for n, fact in enumerate(islice(facts, MOST_FACTS), 1)},
            posts={f"P{n}": post for n, post in enumerate(islice(posts.values(), MOST_POSTS), 1)},
            terms=frozenset(
                [word for watch in watches for word in (watch.name, *watch.any, *watch.all)]
                + [word for event in digest.events for word in event.words]
                + [word for word, _ in digest.words]
            ),
        )


def visible(text: str) -> str:
    """What cannot be seen could carry orders past whoever reads a prompt, or split a word."""
    return "".join(sign for sign in _BLANK.sub("", text) if unicodedata.category(sign)[0] != "C")


def _bare(text: str) -> str:
    """With no link and no account's name."""
    return masked(LINK.sub("…", visible(shown(text)[:_LONGEST]))).strip()


def _facts(tell: Sentences) -> Iterator[str]:
    """In the report's own words, the most important first."""
    say, digest = tell.say, tell.facts
    yield tell.summary()
    if not tell.brief.posts.is_known:
        yield tell.comparison()
    if digest.now.holes or digest.doubts.backlog:
        yield say("head.incomplete")
    for whose, mood in (("news", digest.now.news), ("people_before", digest.before.people)):
        if mood.is_known:
            yield say("written.about", name=say(f"moods.{whose}"), fact=tell.mood(mood))
    for event in digest.events:
        yield event.summary
        if stages := [f"{tell.stage(event, s.began_at)} “{s.headline}”" for s in event.timeline]:
            yield say("written.about", name=say("event.timeline"), fact=say.listed(stages))
        yield from _viewpoints(tell, event.opinion)
    yield from _viewpoints(tell, digest.opinion)
    for swing in digest.swings:
        yield " · ".join([tell.turn(swing, *swing.turns[0]), *tell.causes(swing)])
    for facet in digest.facets:
        yield say("written.about", name=f"“{facet.name}”", fact=tell.facet(facet))


def _viewpoints(tell: Sentences, opinion: Opinion | None) -> Iterator[str]:
    if opinion:
        for view in opinion.viewpoints[:_VIEWPOINTS]:
            yield tell.say("written.viewpoint", label=view.label, size=tell.viewpoint(view))
        yield tell.left_over(opinion)


def _posts(digest: Digest) -> Iterator[Quote | None]:
    yield from (event.account for event in digest.events)
    yield digest.typical
    yield from digest.opinions
    yield from digest.salient
    yield from (event.copied for event in digest.events)
    yield digest.first
    yield from (facet.quote for facet in digest.facets)
    for swing in digest.swings:
        yield from (quote for phase in swing.phases for quote in phase.quotes)
