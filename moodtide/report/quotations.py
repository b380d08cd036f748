"""The blocks that hold other people's words."""

from collections.abc import Iterator

from moodtide.queries.digest.quoting import web_link
from moodtide.queries.digest.rows import Quote
from moodtide.report.blocks import Quotation, Run
from moodtide.wording import Wording


def quotation(say: Wording, quote: Quote, *, felt: bool = False) -> Quotation:
    """`felt` shows its emotion, and the words that the model went by."""
    emotion = quote.emotion if felt else None
    facts = [
        say.time(quote.posted_at),
        say("series.news") if quote.is_news else "",
        say(f"series.{emotion}") if emotion else "",
        *(say.count(unit, number) for unit, number in quote.counts.items()),
    ]
    line = _marked(quote) if felt and quote.text else [Run(quote.text or say("details.no_text"))]
    source = linked(say, " · ".join(filter(None, facts)), quote.url, " · ")
    return Quotation(list(line), [source], emotion)


def linked(say: Wording, text: str, url: str, gap: str = " ") -> list[Run]:
    return [Run(text + gap), Run(say("details.link"), url=url)] if web_link(url) else [Run(text)]


def _marked(quote: Quote) -> Iterator[Run]:
    done = 0
    for start, end in quote.cues:
        yield from (Run(quote.text[done:start]), Run(quote.text[start:end], "cue"))
        done = end
    yield Run(quote.text[done:])
