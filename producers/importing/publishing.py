"""Publishes the rows of files to the `pages` log."""

import random
from collections.abc import Callable, Iterable, Iterator

from producers.importing.files import ImportFile
from producers.kafka.publisher import publish
from producers.sources.parsed import Rejection
from schemas.errors import InputError
from schemas.messages.pages import ImportedPage
from schemas.messages.topics import Topic, Topics
from schemas.settings.project import KafkaSettings


def import_file(
    kafka: KafkaSettings,
    partitions: int,
    file: ImportFile,
    on_page: Callable[[], None],
    pages: Iterable[ImportedPage | Rejection] | None = None,
) -> None:
    """Returns when Kafka has every page. A damaged file raises after its sound pages are sent.

    `pages` are sent in place of the file's own, by a caller that checks or redacts those.
    """
    topic, damage = Topics(kafka).pages, []

    def messages() -> Iterator[tuple[Topic, int, ImportedPage]]:
        # From a random partition on, so that many small files fill them evenly too.
        turn = random.randrange(partitions)
        try:
            for item in file.pages() if pages is None else pages:
                if isinstance(item, ImportedPage):
                    yield topic, (turn := turn + 1) % partitions, item
                    on_page()
        except InputError as error:
            damage.append(error)

    publish(kafka, messages())
    if damage:
        raise damage[0]
