"""Remembers that pages were left waiting, since a query does not start the local Kafka to ask."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import behind
from schemas.errors import ServiceError


@contextmanager
def noting_backlog(pipeline: Pipeline) -> Iterator[None]:
    """The mark is set first, so that it is there after `kill -9` too."""
    if pipeline.project.settings.kafka.servers:
        yield
        return
    pipeline.project.backlog_mark.touch()
    try:
        yield
    finally:
        pipeline.project.backlog_mark.touch()  # another command may have cleared it meanwhile
        with suppress(ServiceError):
            if _is_caught_up(pipeline):
                pipeline.project.backlog_mark.unlink(missing_ok=True)


def _is_caught_up(pipeline: Pipeline) -> bool:
    admin, catalogue = pipeline.admin, pipeline.catalogue
    if not (catalogue.exists() and catalogue.pointer()):
        return True
    agents = catalogue.live().subscriptions(pipeline.settings.kafka)
    return not any(
        behind(admin.committed(agent), admin.ends(agent.topic))
        for agent in (agents.enrich, *agents.windows)
    )
