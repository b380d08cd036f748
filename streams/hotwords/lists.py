"""The hot words or hashtags of any selection and span."""

from collections.abc import Callable, Iterator
from itertools import islice

from streams.core.grid import Span
from streams.hotwords.counter import Counter
from streams.hotwords.counts import Counted, Unit
from streams.hotwords.ranking import HotWord, rising, top_hashtags, top_words, without_pieces
from streams.hotwords.sql.word_lists import WordList, read_list
from streams.hotwords.windows import background_days
from streams.store.generations import Generation
from streams.text.names import PartOfSpeech
from streams.watches.selection import Selection

STORED_WORDS = 100  # in each ranking of a list


def words_of(
    generation: Generation,
    selection: Selection,
    span: Span,
    limit: int,
    unit: Unit = "word",
    part_of_speech: PartOfSpeech | None = None,
) -> WordList:
    """A stored list where there is one for exactly this."""
    if (
        selection == Selection(selection.watch)
        and limit <= STORED_WORDS
        and not part_of_speech
        and (stored := read_list(generation.database, selection.watch, unit, span))
    ):
        return stored._replace(top=stored.top[:limit], rising=stored.rising[:limit])
    counter = Counter(generation, selection)

    def wanted(hot: HotWord) -> bool:
        return not part_of_speech or counter.segmenter.part_of_speech(hot.word) == part_of_speech

    return list_of(counter, span, counter.count(span), unit, limit, wanted)


def list_of(
    counter: Counter,
    span: Span,
    counted: Counted,
    unit: Unit,
    limit: int,
    wanted: Callable[[HotWord], bool] | None = None,
) -> WordList:
    if not counted.documents:
        return WordList(unit, *span, 0, 0, [], [])
    background = counter.history(background_days(span, counter.days.zone))
    top = top_words(counted, background) if unit == "word" else top_hashtags(counted.units[unit])
    risen: Iterator[HotWord] = filter(wanted, rising(counted, unit, background))
    if unit == "word":
        risen = without_pieces(risen, lambda hot: hot.word)
    best = (list(islice(ranked, limit)) for ranked in (filter(wanted, top), risen))
    return WordList(unit, *span, counted.documents, len(background), *best)
