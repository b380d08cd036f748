"""Puts an event into a few plain sentences."""

from dataclasses import dataclass

from moodtide.wording import Wording
from schemas.settings.watches import Kind
from streams.core.grid import SECONDS
from streams.events.bursts.event import Event, State
from streams.events.telling.feeling import FEWEST_SCORED, Feeling

# Copying is mentioned from this many copies, where they are this share of the documents.
_NOTABLE_COPIES, _NOTABLE_COPYING = 5, 0.1
_MOST_CHANGES = 2
_MOSTLY = 0.6  # neutral, so that the strongest feeling is not taken for the general one
_FEWEST_IN_A_PEAK = 5


@dataclass(frozen=True)
class Summary:
    say: Wording
    event: Event
    state: State
    peak: tuple[int, int]  # the start of its fullest hour, and the documents in that
    whose: Kind  # mood it is
    scored: int
    feeling: Feeling
    usual_of_all: bool  # whether the usual mood is that of every topic, the watch having no past

    def __str__(self) -> str:
        state = self.say(f"told.{self.state}", last=self.say.time(self.event.last_at))
        course = self._peak(), self._development(), state
        return self.say.sentences(
            self._beginning(), self._size(), self._mood(), *course, self._copying()
        )

    def _beginning(self) -> str:
        say, event = self.say, self.event
        return say(
            "told.began" if event.began_at // 60 < event.detected_at // 60 else "told.came",
            name=say("marks.quoted", text=event.headline) if event.headline else say("told.it"),
            began=say.time(event.began_at, full=True),
            detected=say.time(event.detected_at),
        )

    def _size(self) -> str:
        say, event = self.say, self.event
        posts, voices = say.count("posts", len(event.documents)), say.count("voices", event.voices)
        return say("told.size", posts=posts, voices=voices)

    def _mood(self) -> str:
        say, mood = self.say, self.feeling.mood
        if not mood:
            return ""
        if self.scored < FEWEST_SCORED:
            return say("told.too_few")
        whose = say(f"told.{self.whose}")
        if not (strongest := self.feeling.strongest):
            told = say("told.calm", whose=whose, share=say.share(mood["neutral"].mean))
        else:
            feelings = say("marks.and").join(map(self._share, strongest))
            key = "told.feeling" if len(strongest) == 1 else "told.feelings"
            told = say(key, whose=whose, feelings=feelings)
            if (neutral := mood["neutral"].mean) > _MOSTLY:
                told = say.sentences(told, say("told.mostly_neutral", share=say.share(neutral)))
        return say.sentences(told, self._against_the_usual())

    def _share(self, emotion: str) -> str:
        say, share = self.say, self.feeling.mood[emotion]
        low, high = (f"{edge:.0%}" for edge in share.band)
        name = say(f"series.{emotion}")
        return say("told.share", emotion=name, share=say.share(share.mean), low=low, high=high)

    def _against_the_usual(self) -> str:
        say, mood, usual = self.say, self.feeling.mood, self.feeling.usual
        if not usual:
            return ""
        where = say("told.usual_of_all" if self.usual_of_all else "told.usual")
        changes = [
            say(
                "told.more" if mood[name].mean > usual[name].mean else "told.less",
                emotion=say(f"series.{name}"),
                share=say.share(mood[name].mean),
                usual=say.share(usual[name].mean),
            )
            for name in (self.feeling.unusual or self.feeling.lacking)[:_MOST_CHANGES]
        ]
        if not changes:
            return say("told.as_usual", usual=where)
        return say("told.unusual", usual=where, changes=say("told.also").join(changes))

    def _peak(self) -> str:
        say, (start, documents) = self.say, self.peak
        if self.state == "emerging" or not _FEWEST_IN_A_PEAK <= documents < len(
            self.event.documents
        ):
            return ""
        when = say.span((start, start + SECONDS["1h"]))
        return say("told.peak", when=when, posts=say.count("posts", documents))

    def _development(self) -> str:
        """What was already being said at detection is no change."""
        say, event = self.say, self.event
        since = (one for one in event.developments if one.began_at > event.detected_at)
        latest = max(since, key=lambda one: (one.began_at, one.detected_at), default=None)
        if not latest or latest.headline.lower() in event.headline.lower():
            return ""
        name = say("marks.quoted", text=latest.headline)
        return say("told.development", time=say.time(latest.began_at), name=name)

    def _copying(self) -> str:
        say, copies = self.say, self.event.copies
        share = copies / len(self.event.documents)
        if copies < _NOTABLE_COPIES or share < _NOTABLE_COPYING:
            return ""
        return say("told.copying", posts=say.count("posts", copies), share=say.share(share))
