"""Check the model: she labels a watch's sample, and sees how far the shares are from hers."""

from typing import Annotated

import msgspec
from msgspec import Meta

from moodtide.actions.auditing import correcting, labelling
from moodtide.actions.auditing.checking import Audit, AuditRow, check
from moodtide.actions.auditing.labelling import Item, Labelling
from moodtide.export.audit_sheet import Language, guide_in
from moodtide.queries.corrections import Correction, corrections
from moodtide.web.workbench import Form, Workbench, changes, reads

ITEMS_A_CALL = 20


class OfWatch(Form, frozen=True):
    watch: str


class Drawing(OfWatch, frozen=True):
    size: Annotated[int, Meta(ge=1, le=1000)]


class OfSample(Form, frozen=True):
    sample: str


class Opening(OfSample, frozen=True):
    language: Language


class Paging(OfSample, frozen=True):
    first: Annotated[int, Meta(ge=0)]


class Answering(OfSample, frozen=True):
    answers: dict[int, str]


class Standing(msgspec.Struct):
    labellings: list[Labelling]
    correction: Correction | None
    has_lapsed: bool  # its correction was for another model


class Opened(msgspec.Struct):
    labelling: Labelling
    guide: dict[str, dict[str, str]]


class Result(msgspec.Struct):
    rows: list[AuditRow]
    verdicts: list[str]  # one for each row
    documents: int
    margin: float
    gone: int  # items that were erased, or have left the watch
    doubts: list[str]
    refusal: str  # why it cannot correct the watch, where a gap calls for that
    standing: Standing


@reads
def standing(workbench: Workbench, form: OfWatch) -> Standing:
    return _standing(workbench, form.watch)


@changes
def draw(workbench: Workbench, form: Drawing) -> Labelling:
    return labelling.begin(workbench.results(), form.watch, form.size)


@reads
def sample(workbench: Workbench, form: Opening) -> Opened:
    return Opened(labelling.labelling(workbench.results(), form.sample), guide_in(form.language))


@reads
def items(workbench: Workbench, form: Paging) -> list[Item | None]:
    places = range(form.first, form.first + ITEMS_A_CALL)
    return labelling.items(workbench.results(), form.sample, places)


@changes
def answer(workbench: Workbench, form: Answering) -> None:
    labelling.answer(workbench.results(), form.sample, form.answers)


@changes
def discard(workbench: Workbench, form: OfSample) -> None:
    labelling.discard(workbench.results(), form.sample)


@reads
def result(workbench: Workbench, form: OfSample) -> Result:
    audit = _audit(workbench, form.sample)
    rows = audit.rows()
    return Result(
        rows=rows,
        verdicts=[row.verdict for row in rows],
        documents=audit.documents,
        margin=audit.margin,
        gone=len(audit.sample.marks) - len(audit.scores),
        doubts=list(audit.doubts()),
        refusal=correcting.refusal_of(audit) if any(row.beyond_chance for row in rows) else "",
        standing=_standing(workbench, audit.sample.watch),
    )


@changes
def correct(workbench: Workbench, form: OfSample) -> dict[str, bool]:
    return {"is_corrected": bool(correcting.correct(_audit(workbench, form.sample)))}


@changes
def undo(workbench: Workbench, form: OfWatch) -> None:
    correcting.undo(workbench.results(), form.watch)


def _audit(workbench: Workbench, name: str) -> Audit:
    results = workbench.results()
    return check(results, labelling.sheet_of(results, name))


def _standing(workbench: Workbench, watch: str) -> Standing:
    results = workbench.results()
    made = corrections(results, watch)
    correction = made.get(watch)
    return Standing(labelling.labellings(results, watch), correction, bool(made) and not correction)
