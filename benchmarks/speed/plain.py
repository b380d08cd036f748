"""What a worker does, as a plain loop with no Kafka, no Faust and no pauses."""

import time
from collections.abc import Iterable, Sequence

from schemas.messages.codec import encode
from schemas.messages.pages import ImportedPage
from schemas.settings.watches import ALL
from streams.core.grid import SECONDS
from streams.emotion.scoring.loading import builtin_scorer
from streams.emotion.series.refresh import refresh_series
from streams.enrich.analyzer import Analyzer
from streams.enrich.enricher import Arrival, Enricher
from streams.events.refresh import refresh_events_and_words
from streams.store.documents import write_versions
from streams.store.generations import Catalogue, Generation
from streams.store.imports import write_receipts


class PlainWorker:
    """For a project with no watch but `all`."""

    def __init__(self, catalogue: Catalogue, generation: Generation) -> None:
        self._project, self._generation = catalogue.database, generation
        analyzer = Analyzer(builtin_scorer())
        self._enricher = Enricher(
            generation.number, generation.analysis, analyzer, catalogue.salt()
        )

    @staticmethod
    def arrivals(pages: Iterable[ImportedPage]) -> list[Arrival]:
        now = int(time.time())
        return [Arrival(0, offset, now, encode(page)) for offset, page in enumerate(pages)]

    def work(self, arrivals: Sequence[Arrival]) -> None:
        times: set[int] = set()
        while arrivals:
            taken, enriched = self._enricher.enrich_some(arrivals)
            write_receipts(self._project, enriched.receipts)
            times |= write_versions(self._generation.database, enriched.versions)
            arrivals = arrivals[taken:]
        buckets = {second - second % SECONDS["5m"] for second in times}
        for refresh in refresh_series, refresh_events_and_words:
            # The clock is later than any notice's offset.
            refresh(self._generation, ALL, buckets, (), time.time_ns())
