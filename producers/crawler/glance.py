"""What a preview makes of a response: the node's own finding, and what a person wants to see."""

from collections.abc import Callable
from typing import NamedTuple
from zoneinfo import ZoneInfo

from producers.crawler.examiner import Fetched
from producers.crawler.findings import examine
from producers.sources.news.fronts import Front, read_front
from producers.sources.parsing import parse
from producers.sources.sandbox.deadline import Allow, seconds_for
from schemas.messages.crawl import Finding, Outcome
from schemas.messages.documents import Document
from schemas.settings.sources.sites import SiteRule


class Glance(NamedTuple):
    finding: Finding
    article: Document | None = None
    front: Front | None = None  # of a list


def glancing(zone: ZoneInfo) -> Callable[[Fetched, Allow], Glance]:
    """For a sandbox."""

    def glance(fetched: Fetched, allow: Allow) -> Glance:
        task, response, _ = fetched
        allow(seconds_for(len(response.body)))
        finding, page = examine(*fetched, zone)
        if finding.outcome != Outcome.FETCHED or task.layout == "robots":
            return Glance(finding)
        if page and (documents := parse(page, zone).documents):
            return Glance(finding, documents[0])
        return Glance(finding, front=read_front(response.body, task.url, task.rule or SiteRule()))

    return glance
