"""What a worker does, as a plain loop with no Kafka, no Faust and no pauses."""

import time
from collections.abc import Iterable, Sequence

from schemas.codec import encode
from schemas.pages import ImportedPage
from schemas.watches import ALL
from streams.emotion.loading import builtin_scorer
from streams.enrichment import Arrival, Enricher
from streams.grid import SECONDS
from streams.reading import Reader
from streams.results.series import refresh_series
from streams.results.words import refresh_words
from streams.store.documents import write_copies
from streams.store.generations import Catalogue, Generation
from streams.store.imports import write_receipts


class PlainWorker:
    """For a project with no watch but `all`."""

    def __init__(self, catalogue: Catalogue, generation: Generation) -> None:
        self._project, self._generation = catalogue.database, generation
        reader = Reader(builtin_scorer())
        self._enricher = Enricher(generation.number, generation.recipe, reader, catalogue.salt())

    @staticmethod
    def arrivals(pages: Iterable[ImportedPage]) -> list[Arrival]:
        now = int(time.time())
        return [Arrival(0, offset, now, encode(page)) for offset, page in enumerate(pages)]

    def work(self, arrivals: Sequence[Arrival]) -> None:
        times: set[int] = set()
        while arrivals:
            taken, enriched = self._enricher.enrich_some(arrivals)
            write_receipts(self._project, enriched.receipts)
            times |= write_copies(self._generation.database, enriched.copies)
            arrivals = arrivals[taken:]
        buckets = {second - second % SECONDS["5m"] for second in times}
        for refresh in refresh_series, refresh_words:
            # The clock is later than any notice's offset.
            refresh(self._generation, ALL, buckets, (), time.time_ns())
