"""The query `compare`, with each side's volume over time from the same pass."""

import msgspec

from moodtide.queries.catalog.compare import compare
from moodtide.queries.request import read_options
from moodtide.queries.sides.choosing import CompareRequest
from moodtide.queries.sides.rows import SideRow
from moodtide.queries.types import Moment
from moodtide.web.routes import read_parameters
from moodtide.web.workbench import Form, Workbench, reads


class Asked(Form, frozen=True):
    parameters: list[tuple[str, str]]  # as the JSON API takes them


class Volume(msgspec.Struct):
    time: Moment
    documents: int


class Compared(msgspec.Struct):
    rows: list[SideRow]
    volumes: list[list[Volume]]  # of each row
    warnings: list[str]


@reads
def sides(workbench: Workbench, form: Asked) -> Compared:
    results, given = workbench.results(), read_parameters(compare.options, form.parameters)
    answer = compare(results, CompareRequest(**read_options(compare.options, given, results.zone)))
    volumes = [
        [Volume(results.moment(one.start), one.documents) for one in buckets]
        for buckets in answer.series
    ]
    return Compared(list(answer.rows), volumes, answer.warnings)
