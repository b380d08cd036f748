"""What Explore and an event's page need beside the public queries."""

from msgspec import field

from moodtide.queries.facets import Facets, facets_of
from moodtide.queries.request import Request, typed_time
from moodtide.web.workbench import Form, Workbench, reads
from schemas.settings.watches import ALL


class Scope(Form, frozen=True):
    watch: str = ALL
    event: str | None = None
    start: str | None = field(default=None, name="from")
    end: str | None = field(default=None, name="to")


@reads
def facets(workbench: Workbench, form: Scope) -> Facets:
    results = workbench.results()
    start = typed_time("from", form.start, results.zone)
    end = typed_time("to", form.end, results.zone)
    return facets_of(results, Request(watch=form.watch, event=form.event, start=start, end=end))
