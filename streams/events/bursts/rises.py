"""Finds, at each document of a shift, the subjects with more voices than their past explains."""

import math
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from streams.core.arrays import Flags, Floats, Hashes, Integers, Places
from streams.core.grid import SECONDS
from streams.events.bursts.days import WATCH, Day, Past
from streams.events.bursts.index import ByDocument, Posts, Sort, Subjects
from streams.text.runs import changes_in, kinds_of, sizes_of

_HOUR, _DAY = SECONDS["1h"], SECONDS["1d"]
WINDOWS = (_HOUR // 4, _HOUR, 3 * _HOUR, _DAY)
FEWEST_VOICES = 6
# A busier watch gives chance more tries, so the surprise must exceed the log of its daily voices.
_LEAST_SURPRISE, _SURPRISE_MARGIN = 13, 8
# One article's uses of a word are no independent voices. It needs more, or more rising words.
_LEAST_OF_ONE_ARTICLE, _WORDS_OF_ONE_ARTICLE = 26, 3
_LEAST_LINGERING = 12  # for a word that has burst, against the rate that it had before
_LEAST_RISE = np.array([3, 3, 3, 2])  # by `Sort`. A common feeling has no room to triple
_REST_OF_A_WEEK = 5  # days before yesterday
_MENTIONS_A_BATCH = 50_000  # which bounds memory
_RETRY_GROWTH = 1.4
_NIGHT, _LEAST_RISE_AFTER_A_NIGHT = 6 * _HOUR, 6  # the first hours collected may be the quietest
_PART_OF_THE_WORLD = 0.02  # that a stream with one subject is taken to be
_SERIAL = re.compile(r"[\d\W_]+")


class Rise(NamedTuple):
    time: int
    subject: int
    window: int  # seconds
    voices: int
    document: int  # the last that holds the subject

    @property
    def opened(self) -> int:
        """The documents after this time show it."""
        return self.time - self.window


def surprise(voices: ArrayLike, stream: ArrayLike, before: ArrayLike, earlier: ArrayLike) -> Floats:
    """The log-likelihood ratio that `voices` in `stream` is not the rate of `before` in `earlier`.

    A short past is as uncertain as a short window, so the start of collection surprises no one.
    """
    counts = np.array([voices, before], float)
    sizes = np.maximum(np.array([stream, earlier], float), 1e-9)
    expected = sizes * (counts.sum(axis=0) / sizes.sum(axis=0))
    ratios = np.divide(counts, expected, out=np.ones_like(counts), where=counts > 0)
    found: Floats = (counts * np.log(ratios)).sum(axis=0) * (counts[0] > expected[0])
    return found


class Before(NamedTuple):
    """What a shift is compared with. For an ordinary day, yesterday is seen and nothing unseen."""

    seen: Sequence[Day]  # the shifts just before it, oldest first
    unseen: Sequence[Past]  # the other shifts of yesterday and today, likewise
    days: Sequence[Past]  # before yesterday, the latest first
    midnight: int  # the start of today
    voices_yesterday: int  # the watch's


class Scene:
    """A shift, and those before it into which its windows reach, as one index of mentions."""

    def __init__(self, before: Before, shift: Day, is_all: bool) -> None:
        """`is_all` if the selection leaves nothing out."""
        days = *before.seen, shift
        indexes = [day.index for day in days]
        offsets = [0, *accumulate(len(day.times) for day in before.seen)]
        self.shift, first = shift, offsets[-1]
        self.first_of_shift = first
        self.times = np.concatenate([day.times for day in days])
        self.authors = np.concatenate([index.authors for index in indexes])
        self.wordings = _joined([day.wordings for day in days], offsets)
        self.posts = Posts(
            [one for index in indexes for one in index.posts.documents],
            [one for index in indexes for one in index.posts.emotions],
            [one for index in indexes for one in index.posts.sources],
            np.concatenate([index.posts.moods for index in indexes]),
        )
        self._articles = np.concatenate([index.articles for index in indexes])
        self.has_articles = bool(self._articles.any())

        named = Subjects.joined(index.subjects for index in indexes)
        numbers, firsts = kinds_of(named.hashes)
        self.hashes, self.sorts, self.names = named.only(firsts)
        known = [0, *accumulate(len(index.subjects.hashes) for index in indexes[:-1])]
        subjects = numbers[_joined([index.holdings.subjects for index in indexes], known)]
        order = subjects.argsort(kind="stable")
        self.subjects = subjects = subjects[order]
        self.documents = _joined([index.holdings.documents for index in indexes], offsets)[order]
        self.weights = np.concatenate([day.weights for day in days])[order]
        self.heard = np.concatenate([day.heard for day in days])[order]
        self.starts = np.append(changes_in(self.subjects), len(order))
        del order  # before the rises are sought
        self._keys = self.subjects << 32 | self.times[self.documents]
        self._sums = np.concatenate([[0], self.heard.cumsum()])
        self._sums_before = self._sums[self.starts[:-1]]  # each subject's first mention

        # When each voice was heard, in the watch and in the stream.
        self._own_times = np.concatenate([day.heard_at for day in days])
        others = (day.stream.others for day in days)
        self._stream_times = np.sort(np.concatenate([self._own_times, *others]), kind="stable")
        older, unseen = (
            [one for one in some if one.stream] for some in (before.days, before.unseen)
        )
        pasts = [*older, *unseen]
        self._past_began = np.array([min(past.sources.values(), default=0) for past in pasts])
        self._past_voices = np.array([past.voices.of(self.hashes) for past in pasts], np.int32)
        self._past_voices = self._past_voices.reshape(len(pasts), len(self.hashes))
        self.past_voices = self._past_voices.sum(axis=0)
        self.is_new: Flags = self._past_voices[: len(older)].sum(axis=0) == 0  # before yesterday
        self._own = self._past_voices[:, self.hashes.searchsorted(WATCH[0])].astype(np.int64)
        self._own_daily = self._own[: len(older)]
        self._stream = np.array([past.stream for past in pasts], np.int64)
        self._past_stream = int(self._stream.sum())
        self._of_today = np.array([past.newest >= before.midnight for past in pasts], bool)
        self._busiest = max((past.busiest for past in older), default=0)
        self._unseen = unseen
        self._is_all = is_all
        daily = max(before.voices_yesterday, int(self._own_daily.max(initial=1)))
        self._least = max(_LEAST_SURPRISE, _SURPRISE_MARGIN + math.log(max(daily, 1)))
        weighty = self.times[self.documents[self.weights > 1]]
        self._weighted_from = int(weighty.min(initial=self.times[-1] + 1))
        # Among few articles, a story can build up over a week with no day that stands out.
        self._is_thin = (
            shift.stream.article_worth > 1
            and 2 * self._articles[:first].sum() > first
            and not unseen
        )
        self._began: dict[str, int] = {}
        for past in (*(day.past for day in reversed(days)), *reversed(unseen), *older):
            self._began |= past.sources

        self.rises, self.rising = self._find_rises()

    def mentions_of(self, subject: int, since: int, until: int) -> slice:
        """Those after `since`, and up to `until` itself."""
        keys = subject << 32 | max(since, 0), subject << 32 | until
        return slice(*self._keys.searchsorted(keys, "right").tolist())

    def numbers_of(self, hashes: Hashes) -> list[int]:
        """-1 for a subject that these days lack."""
        at = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        numbers: list[int] = np.where(self.hashes[at] == hashes, at, -1).tolist()
        return numbers

    def all_mentions_of(self, subject: int) -> slice:
        """None for -1."""
        return slice(self.starts[subject], self.starts[subject + 1])

    def holders_of(self, subject: int) -> Places:
        holders: Places = self.documents[self.all_mentions_of(subject)]
        return holders

    def holders_in_shift(self, subject: int) -> Places:
        holders = self.holders_of(subject)
        return holders[holders.searchsorted(self.first_of_shift) :]

    def mentions_in(self, documents: Places) -> Places:
        return self._by_document.of(documents)

    def words_in(self, documents: Places) -> Places:
        """Their mentions of words, ascending."""
        held = np.sort(self.mentions_in(documents))
        return held.compress(self._is_word[held])

    def rates_at(self, subjects: Places, time: int) -> Floats:
        """The part of the stream that each subject had up to this time."""
        voices = self._voices_until(subjects, time) + self.past_voices[subjects]
        stream = self._past_stream + self._stream_by(time)
        rates: Floats = ((voices + 0.5) / (stream + 1)).round(10)
        return rates

    def rarities_at(self, subjects: Places, opened: int, time: int) -> Floats:
        """Their rates, for telling stories apart. A search's own word still says what is told."""
        rates = self.rates_at(subjects, opened)
        if self._ubiquitous and self._has_one_subject(np.array([opened]), np.array([time]))[0]:
            return rates * _PART_OF_THE_WORLD
        return rates

    def voices_of(self, mentions: Places) -> int:
        """Counts each wording once and then each author, however many hours they span."""
        documents = self.documents[mentions]
        wordings, authors = self.wordings[documents].tolist(), self.authors[documents].tolist()
        weights = self.weights[mentions].tolist()
        firsts = {wordings[at]: at for at in reversed(range(len(wordings)))}
        voices: dict[int, int] = {}
        for at in firsts.values():
            voices[authors[at]] = max(voices.get(authors[at], 0), weights[at])
        return sum(voices.values())

    def is_burst(self, rise: Rise, mentions: Places) -> bool:
        """Whether these of a rise's mentions are enough alone, and no new source explains them."""
        voices = self.voices_of(mentions)
        if voices < FEWEST_VOICES:
            return False
        one = np.array([rise.subject]), np.array([rise.time]), rise.window, np.array([voices])
        if voices < rise.voices or len(mentions) == 1:
            is_lone = len(mentions) == 1 and self._rising_in(mentions) < _WORDS_OF_ONE_ARTICLE
            least = _LEAST_OF_ONE_ARTICLE if is_lone else self._least
            if self._scores(*one)[0] < least:
                return False
        if len(self._began) == 1:
            return True
        since = self._collected_since(self.documents[mentions].tolist(), rise.time)
        return since <= min(self._began.values(), default=0) or self._scores(*one, since)[0] > 0

    def dwelling(self, mentions: Places) -> Places:
        """Leaves out articles that name a subject in passing, where another is about it."""
        weights = self.weights[mentions]
        passing = self._articles[self.documents[mentions]] & (3 * weights <= weights.max(initial=0))
        return mentions.compress(~passing)

    def still_high(self, subject: int, usual: float) -> Places:
        """The shift's documents of a subject, while its last 24 hours stay far above this rate."""
        mentions = np.arange(self.starts[subject], self.starts[subject + 1])
        mentions = mentions[self.documents[mentions] >= self.first_of_shift]
        mentions = self.dwelling(mentions)
        subjects, times = self.subjects[mentions], self.times[self.documents[mentions]]
        voices = self._voices_until(subjects, times) - self._voices_until(subjects, times - _DAY)
        until, since = self._stream_by(times), self._stream_by(times - _DAY)
        expected = usual * np.maximum(until - since, 1)
        if self.sorts[subject] == Sort.HASHTAG:
            high = voices >= _LEAST_RISE[Sort.HASHTAG] * expected
        else:
            scores = voices * np.log(np.maximum(voices / expected, 1)) - voices + expected
            high = (voices >= np.maximum(FEWEST_VOICES, expected)) & (scores >= _LEAST_LINGERING)
        documents: Places = self.documents[mentions[high]]
        return documents

    def still_busy(self, opened: int, time: int) -> Places:
        """The documents after a rise, while the watch stays busier than it ever was before."""
        later = np.flatnonzero(self.times > time)
        until, since = (self._own_by(self.times[later] - back) for back in (0, _HOUR))
        return later.compress(until - since > self._busiest_by(opened))

    def _collected_since(self, documents: Sequence[int], now: int) -> int:
        """When the sources of most of these documents began.

        Files whose names differ only in a date or a number are one source, if each takes over
        from those before it.
        """

        def oldest_of(document: int) -> tuple[int, str]:
            sources = self.posts.sources[document] or [""]
            return min((self._began.get(source, 0), source) for source in sources)

        (since, source), middle = sorted((oldest_of(at), at) for at in documents)[
            len(documents) // 2
        ]
        feed = _feed_of(source)
        older = {name for name, at in self._began.items() if at < since and _feed_of(name) == feed}
        end = int(self.times.searchsorted(now, "right"))
        later = self.posts.sources[middle:end] if older else ()
        if any(map(older.issuperset, later)):
            return since
        return min((self._began[name] for name in older), default=since)

    @cached_property
    def _by_document(self) -> ByDocument:
        return ByDocument(self.documents, len(self.times))

    @cached_property
    def _is_word(self) -> Flags:
        is_word: Flags = (self.sorts == Sort.WORD)[self.subjects]
        return is_word

    def _rising_in(self, mentions: Places) -> int:
        return int(self.rising[self.mentions_in(self.documents[mentions])].sum())

    def _stream_by(self, times: Integers | int) -> Integers:
        """The voices that had been heard by each of these seconds."""
        return self._stream_times.searchsorted(times, "right")

    def _own_by(self, times: Integers | int) -> Integers:
        return self._own_times.searchsorted(times, "right")

    def _voices_until(self, subjects: Places, times: Integers | int) -> Integers:
        ends = self._keys.searchsorted(subjects << 32 | np.maximum(times, 0), "right")
        voices: Integers = self._sums[ends] - self._sums_before[subjects]
        return voices

    def _scores(
        self, subjects: Places, times: Integers, window: int, voices: Integers, since: int = 0
    ) -> Floats:
        """0 for what is no rise. The past that they are compared with begins at `since`."""
        days, sorts = self._past_began >= since, self.sorts[subjects]
        felt = sorts == Sort.FEELING

        def sizes_at(ends: Integers) -> Integers:
            """A feeling is a part of the watch's voices, and all else of the stream's."""
            sizes = self._stream_by(ends)
            sizes[felt] = self._own_by(ends[felt])
            return sizes

        opened = np.maximum(times - window, since - 1)
        before, earlier = self._voices_until(subjects, opened), sizes_at(opened)
        whole = sizes_at(times) - earlier
        earlier += np.where(felt, self._own @ days, self._stream @ days)
        are_parts = (sorts != Sort.WORD) | (times < self._weighted_from)
        if since:
            before += days @ self._past_voices[:, subjects]
            before -= self._voices_until(subjects, since - 1)
            earlier -= sizes_at(np.full_like(times, since - 1))
        else:
            before += self.past_voices[subjects]
        if window == _DAY and not since and self._of_today.any():
            # Not for a word, whose earlier documents may all be in other strands.
            is_tag = sorts == Sort.HASHTAG
            more = self._past_voices[:, subjects][self._of_today].sum(axis=0) * is_tag
            wider = (self._stream @ self._of_today) * is_tag
            voices, whole, before, earlier = (
                voices + more,
                whole + wider,
                before - more,
                earlier - wider,
            )
        scores = _scored(sorts, (voices, whole), (before, earlier), are_parts)
        if len(at := np.flatnonzero((sorts == Sort.WATCH) & (2 * before > earlier))):
            by_the_clock = self._by_the_clock(times[at], window, voices[at], before[at], since)
            scores[at] = np.maximum(scores[at], by_the_clock)
        if window == _DAY and not since and self._is_thin:
            older = self._past_voices[_REST_OF_A_WEEK:, subjects].sum(axis=0)
            oldest = np.where(felt, *(n[_REST_OF_A_WEEK:].sum() for n in (self._own, self._stream)))
            past = older, oldest
            week = _scored(
                sorts, (voices + before - older, whole + earlier - oldest), past, are_parts
            )
            is_high = _scored(sorts, (voices, whole), past, are_parts) > 0
            scores = np.where(scores < self._least, week * is_high, scores)
        return np.where(scores >= self._least, scores, 0)

    def _by_the_clock(
        self, times: Integers, window: int, voices: Integers, before: Integers, since: int
    ) -> Floats:
        """A watch that is most of the stream cannot gain a share, so its volume is judged."""
        hours, opened = -(-window // _HOUR), times - window
        least = np.full(len(times), _LEAST_RISE[Sort.WATCH], float)
        if len(self._own_daily) > 1 and not since:
            usual = np.full(len(times), min(self._busiest * hours, int(self._own_daily.max())))
        else:
            usual = hours * self._busiest_by(opened)
            collected = opened - max(since, min(self._began.values(), default=0))
            least[collected < _NIGHT] = _LEAST_RISE_AFTER_A_NIGHT
            least[collected < _HOUR] = np.inf
        risen = voices / least >= usual
        if self._is_all:
            risen &= self._has_one_subject(opened, times)
        return np.where(risen, surprise(voices, usual, before, before), 0)

    def _busiest_by(self, times: Integers | int) -> Integers:
        """The watch's voices in its fullest hour up to each of these seconds."""
        busiest: Integers = self._busiest_after[self._own_by(times)]
        for past in self._unseen:
            busiest = np.maximum(busiest, past.busiest * (times >= past.newest))
        return busiest

    @cached_property
    def _busiest_after(self) -> Integers:
        hourly = self._own_by(self._own_times) - self._own_by(self._own_times - _HOUR)
        busiest: Integers = np.maximum.accumulate(np.append(self._busiest, hourly))
        return busiest

    def _has_one_subject(self, opened: Integers, times: Integers) -> Flags:
        """Whether most of the stream has one word or hashtag, both before and in each window.

        So it is with a search's results, where a rise in everything says something of the world.
        """
        found = np.zeros(len(times), bool)
        earlier, stream = self._stream_by(opened), self._stream_by(times)
        for subject in self._ubiquitous:
            subjects = np.full(len(times), subject)
            before, voices = (self._voices_until(subjects, ends) for ends in (opened, times))
            was = 2 * (before + self.past_voices[subject]) >= earlier + self._past_stream
            found |= was & (2 * (voices - before) > stream - earlier) & (voices >= FEWEST_VOICES)
        return found & (times < self._weighted_from)

    @cached_property
    def _ubiquitous(self) -> list[int]:
        """The words and hashtags that most of the stream has had at some time."""
        voices = self._sums[1:] - self._sums_before[self.subjects]
        voices += self.past_voices[self.subjects]
        stream = self._stream_by(self.times)[self.documents] + self._past_stream
        most = np.unique(self.subjects[(2 * voices > stream) & (voices >= FEWEST_VOICES)])
        subjects: list[int] = most[self.sorts[most] <= Sort.WORD].tolist()
        return subjects

    def _find_rises(self) -> tuple[list[Rise], Flags]:
        """Returns the rises that are worth a look, in order, and whether each mention is in one."""
        # The documents of one second come together, so a subject is judged at the last.
        last = np.append(self._keys[1:] != self._keys[:-1], True)
        judged = np.flatnonzero(last & (self.documents >= self.first_of_shift))
        batches = np.array_split(judged, 1 + len(judged) // _MENTIONS_A_BATCH)
        found = zip(*map(self._risen, batches), strict=True)
        at, scores, counts = (np.concatenate(column, axis=-1) for column in found)
        rising = np.zeros(len(last), bool)
        if not len(at):
            return [], rising
        rising[at] = True
        rising = rising[last].repeat(np.diff(np.flatnonzero(last), prepend=-1))

        risen = np.flatnonzero(_worth_a_look(self.subjects[at], self.times[self.documents[at]]))
        subjects, documents = self.subjects[at[risen]], self.documents[at[risen]]
        times, scores = self.times[documents], scores[:, risen]
        order = np.lexsort((subjects, -scores.max(axis=0).round(6), self.sorts[subjects], times))
        best = scores.argmax(axis=0)
        columns = times, subjects, np.array(WINDOWS)[best], counts[best, risen], documents
        return list(map(Rise, *(column[order].tolist() for column in columns))), rising

    def _risen(self, mentions: Places) -> tuple[Places, Floats, Integers]:
        """Those at which their subject has risen, with its score and voices in each window."""
        until = self._sums[mentions + 1] - self._sums_before[self.subjects[mentions]]
        at, until = (
            mentions.compress(until >= FEWEST_VOICES),
            until.compress(until >= FEWEST_VOICES),
        )
        subjects, times = self.subjects[at], self.times[self.documents[at]]
        scores, counts = np.zeros((len(WINDOWS), len(at))), np.zeros((len(WINDOWS), len(at)), int)
        some = np.arange(len(at))
        for row, window in reversed(list(enumerate(WINDOWS))):
            voices = until[some] - self._voices_until(subjects[some], times[some] - window)
            some, voices = some[voices >= FEWEST_VOICES], voices[voices >= FEWEST_VOICES]
            if not len(some):
                break
            counts[row, some] = voices
            scores[row, some] = self._scores(subjects[some], times[some], window, voices)
        risen = np.flatnonzero(scores.any(axis=0))
        return at[risen], scores[:, risen], counts[:, risen]


def _joined(several: Sequence[Places], offsets: Sequence[int]) -> Places:
    return np.concatenate([some + offset for some, offset in zip(several, offsets, strict=True)])


@lru_cache(maxsize=4096)
def _feed_of(source: str) -> str:
    return _SERIAL.sub("", source)


def _scored(
    sorts: NDArray[np.int8],
    now: tuple[Integers, Integers],
    past: tuple[Integers, Integers],
    are_parts: Flags,
) -> Floats:
    """The surprise of those that have risen enough to matter, and else 0.

    Each pair is the subjects' voices and the whole. Where they `are_parts` of it, the fall of
    the rest is evidence too, and it is all there is once a subject fills a thin stream.
    """
    (voices, whole), (before, earlier) = now, past
    by_odds = are_parts & (sorts == Sort.WATCH)
    rest, earlier_rest = whole - voices * by_odds, earlier - before * by_odds
    risen = np.flatnonzero(voices * earlier_rest >= _LEAST_RISE[sorts] * before * rest)
    voices, whole, before, earlier = (column[risen] for column in (*now, *past))
    others = np.maximum(earlier - before, 0), earlier, np.maximum(whole - voices, 0), whole
    scores = np.zeros(len(sorts))
    scores[risen] = surprise(voices, whole, before, earlier) + are_parts[risen] * surprise(*others)
    return scores


def _worth_a_look(subjects: Places, times: Integers) -> Flags:
    """A subject that keeps rising is looked at in each hour, and again whenever it has grown."""
    starts = changes_in(subjects << 32 | times // _HOUR)
    numbers = np.arange(len(subjects)) - starts.repeat(sizes_of(starts, len(subjects)))
    steps = np.log(numbers + FEWEST_VOICES) // np.log(_RETRY_GROWTH)
    worth: Flags = (numbers == 0) | (np.diff(steps, prepend=0) > 0)
    return worth
