"""What a worker does, as a plain loop with no Kafka, no Faust and no pauses."""

import time
from collections.abc import Iterable, Sequence

from schemas.messages.codec import encode
from schemas.messages.pages import ImportedPage
from schemas.settings.watches import ALL
from streams.emotion.scoring.loading import builtin_scorer
from streams.emotion.series.refresh import refresh_series
from streams.enrich.analyzer import Analyzer
from streams.enrich.enricher import Arrival, Enricher
from streams.events.bursts.refresh import refresh_events
from streams.events.refresh import refresh_words_and_stories
from streams.store.generations import Catalogue, Generation
from streams.store.imports import write_receipts
from streams.watches.changes import Change, together
from streams.watches.membership import DocumentWriter


class PlainWorker:
    def __init__(self, catalogue: Catalogue, generation: Generation) -> None:
        self._project, self._generation = catalogue.database, generation
        self._writer = DocumentWriter(generation)
        analyzer = Analyzer(builtin_scorer())
        self._enricher = Enricher(
            generation.number, generation.analysis, analyzer, catalogue.salt()
        )

    @staticmethod
    def arrivals(pages: Iterable[ImportedPage]) -> list[Arrival]:
        now = int(time.time())
        return [Arrival(0, offset, now, encode(page)) for offset, page in enumerate(pages)]

    def work(self, arrivals: Sequence[Arrival]) -> None:
        written = []
        while arrivals:
            taken, enriched = self._enricher.enrich_some(arrivals)
            write_receipts(self._project, enriched.receipts)
            written.append(self._writer.write(enriched.versions))
            arrivals = arrivals[taken:]
        touched, version = together(written), time.time_ns()  # later than any notice's offset
        changes = [Change(watch, buckets, version) for watch, buckets in touched.items()]
        refresh_series(self._generation, changes)
        refresh_words_and_stories(self._generation, changes)
        watches = ALL, *(watch.name for watch in self._generation.analysis.watches)
        refresh_events(self._generation, [Change(one, touched[ALL], version) for one in watches])
