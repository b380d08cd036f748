"""Counts the words and hashtags of a batch, and the distinct voices that use each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import xxhash

from streams.core.arrays import Flags, Hashes, Integers, Places
from streams.hotwords.campaigns import campaign_tags
from streams.hotwords.counts import Counted, Frequencies, Spellings, TermCounts, Unit, spellings
from streams.hotwords.glossary import Lexicon, glossary_of
from streams.hotwords.grams import FEWEST_CLAUSES
from streams.hotwords.phrases import Mended, mend
from streams.text.batch import CutText, TextBatch
from streams.text.runs import Uses, changes_in, grouped, numbers_in, sizes_of
from streams.text.voices import Speakers


@dataclass(frozen=True)
class Mentions:
    """Each term with each document that holds it, by term and then by document."""

    counts: TermCounts
    terms: Places
    documents: Places
    in_title: Places  # how often it is used there
    in_body: Places

    @property
    def columns(self) -> tuple[Places, Places, Places, Places]:
        return self.terms, self.documents, self.in_title, self.in_body

    def among(self, chosen: Flags) -> "Mentions":
        """Keeps those of the chosen documents, which it numbers afresh. The counts stay."""
        kept = np.flatnonzero(chosen.take(self.documents))
        terms, documents, *uses = (column[kept].astype(np.intp) for column in self.columns)
        return Mentions(self.counts, terms, (chosen.cumsum() - 1)[documents], *uses)

    def recounted(self, speakers: Speakers) -> "Mentions":
        """Counts what `among` has left."""
        firsts = changes_in(self.terms)
        old, kept = self.counts, self.terms[firsts]
        terms = numbers_in(sizes_of(firsts, len(self.terms)))
        about = old.terms[kept], old.hashes[kept], old.phrases[kept]
        return _count(*about, (terms, self.documents, self.in_title, self.in_body), speakers)


@dataclass(frozen=True)
class Tally:
    mentions: Mapping[Unit, Mentions]
    grams: Frequencies
    campaigns: Hashes
    speakers: Speakers

    @property
    def groups(self) -> Places:
        """Of copies: for each document, the first of its group."""
        return self.speakers.groups

    def counted(self, newest: int) -> Counted:
        units = {unit: mentions.counts for unit, mentions in self.mentions.items()}
        return Counted(units, self.grams, self.campaigns, newest)

    def among(self, chosen: Flags) -> "Tally":
        """Forgets who the other documents are, and what they hold. The counts stay."""
        mentions = {unit: one.among(chosen) for unit, one in self.mentions.items()}
        return Tally(mentions, self.grams, self.campaigns, self.speakers.only(chosen))

    def only(self, chosen: Flags) -> "Tally":
        """Counts the chosen documents, with the phrases and copies that were found among all."""
        some = self.among(chosen)
        mentions = {unit: one.recounted(some.speakers) for unit, one in some.mentions.items()}
        return Tally(mentions, Frequencies.none(), self.campaigns, some.speakers)


def tally(documents: Sequence[CutText], lexicon: Lexicon, with_grams: bool = True) -> Tally:
    """Counts a batch of documents. Only one that is to serve as history needs its grams."""
    batch = TextBatch.of(documents)
    speakers = Speakers.of(batch)
    mended = mend(batch, lexicon, with_grams)
    del batch
    words, hashtags = _words(mended, lexicon, speakers), _hashtags(documents, speakers)
    campaigns = np.sort(_hashes(campaign_tags(documents, lexicon.is_term)))
    return Tally({"word": words, "hashtag": hashtags}, mended.grams, campaigns, speakers)


def _words(mended: Mended, lexicon: Lexicon, speakers: Speakers) -> Mentions:
    batch = mended.batch
    words, entries = batch.words, glossary_of(lexicon).look_up(batch)
    han, firsts = batch.han, words.uses.firsts
    coined = ~entries.known & han[firsts] & han[firsts + words.lengths - 1]
    # The segmenter guesses at words that it lacks. A common guess is a fragment, unless it is a
    # phrase or mostly stands alone.
    doubtful = coined & (words.uses.counts >= FEWEST_CLAUSES)
    guesses = words.uses.only(doubtful)
    ends = guesses.at + words.lengths[doubtful].repeat(guesses.counts)
    sound = guesses.count(mended.phrase_starts[guesses.at]) > 0
    sound |= 2 * guesses.count(~(han[guesses.at - 1] | han[ends])) > guesses.counts
    kept = entries.terms.copy()
    kept[doubtful] &= sound
    kept[coined & ~doubtful] &= ~_stuck(batch, coined & ~doubtful)

    uses = words.uses.only(kept)
    parts = Uses(batch.parts_at(uses.at), uses.counts)
    terms = spellings(batch.spellings(kept))
    return _count(terms, words.hashes[kept], coined[kept], _pairs(parts), speakers)


def _stuck(batch: TextBatch, chosen: Flags) -> Flags:
    """Whether each chosen word repeats, always beside one Chinese character, as 邹市 does by 明."""
    uses, lengths = batch.words.uses.only(chosen), batch.words.lengths[chosen]
    stuck = np.zeros(len(lengths), bool)
    for step in (np.full(len(lengths), -1), lengths):
        beside, first = uses.at + step.repeat(uses.counts), (uses.firsts + step).repeat(uses.counts)
        same = batch.han[beside] & (batch.codes[beside] == batch.codes[first])
        stuck |= uses.count(same) == uses.counts
    return stuck & (uses.counts > 1)


def _hashtags(documents: Sequence[CutText], speakers: Speakers) -> Mentions:
    tags = [tag for one in documents for tag in one.hashtags]
    hashes = _hashes(tags)
    order, offsets = grouped(hashes)
    titles = 2 * np.arange(len(documents)).repeat([len(one.hashtags) for one in documents])
    firsts, parts = order[offsets], Uses(titles[order], sizes_of(offsets, len(order)))
    terms = spellings(tags)[firsts]
    return _count(terms, hashes[firsts], np.zeros(len(terms), bool), _pairs(parts), speakers)


def _hashes(tags: Iterable[str]) -> Hashes:
    return np.array([xxhash.xxh3_64_intdigest(tag.encode()) for tag in tags], np.uint64)


def _pairs(parts: Uses) -> tuple[Places, Places, Places, Places]:
    """Returns the columns of `Mentions`, given the title or body of each use of a term."""
    kinds, documents = parts.kinds(), parts.at >> 1
    distinct = changes_in(kinds << 32 | documents)
    uses = Uses(parts.at, sizes_of(distinct, len(kinds)))
    in_body = uses.count(parts.at & 1 == 1)
    return kinds[distinct], documents[distinct], uses.counts - in_body, in_body


def _count(
    terms: Spellings,
    hashes: Hashes,
    phrases: Flags,
    columns: tuple[Places, Places, Places, Places],
    speakers: Speakers,
) -> Mentions:
    def per_term(some: Places, weights: Places | None = None) -> Integers:
        return np.bincount(some, weights, len(terms)).astype(np.int64, copy=False)

    held, holders, in_title, in_body = columns
    voices = per_term(speakers.heard_in_posts(held, holders))
    if speakers.articles.any():
        voices += per_term(speakers.heard_in_articles(*columns))
    measures = per_term(held, in_title), per_term(held, in_body), per_term(held), voices
    return Mentions(TermCounts(len(speakers.groups), terms, hashes, phrases, *measures), *columns)
