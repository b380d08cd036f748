"""Records the time in which a folder or an inbox is paused as a gap."""

import time

from msgspec.structs import replace

from schemas.messages.health import PAUSED_BY_OPERATOR, Gap
from schemas.settings.project import Settings
from streams.store.feed_reports import FeedReport, read_feed_reports, write_feed_report
from streams.store.generations import Catalogue
from streams.store.health import open_gaps, write_gaps


def record_pauses(settings: Settings) -> None:
    """Opens a gap for each that is paused, and ends that of each one resumed or removed."""
    catalogue, now = Catalogue(settings.clickhouse), time.time()
    if not (catalogue.exists() and catalogue.pointer()):
        return
    project, paused = catalogue.database, {one.name for one in settings.fed if one.paused}
    reports = read_feed_reports(project)
    for name in paused - reports.keys():  # by its report, a removed source is known as a fed one
        write_feed_report(project, FeedReport(source=name, at=now))
    fed = (paused | reports.keys()) - {source.name for source in settings.crawled}
    lasting = {gap.source: gap for gap in open_gaps(project) if gap.reason == PAUSED_BY_OPERATOR}
    ended = [replace(lasting[name], ends_at=int(now)) for name in (fed - paused) & lasting.keys()]
    begun = [
        Gap(source=name, starts_at=int(since), ends_at=None, reason=PAUSED_BY_OPERATOR)
        for name in paused - lasting.keys()
        for since in [reports[name].at if name in reports else now]
    ]
    write_gaps(project, ended + begun, now)
