"""The calls of the screen Reports, and of the written analysis wherever it is offered."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Annotated, Literal

from msgspec import Meta

from moodtide.actions.language_model import remove_model, set_model
from moodtide.briefs.writing import Question, why_not
from moodtide.queries.digest.collect import DigestRequest, digest, digest_head
from moodtide.queries.overview import erasure_stamp, stamp_of
from moodtide.queries.request import read_options
from moodtide.queries.results import Results
from moodtide.report.blocks import Section
from moodtide.report.files import FORMATS, file_name
from moodtide.report.outline import opening
from moodtide.report.page import render
from moodtide.web.lanes import PATIENCE_SECONDS
from moodtide.web.routes import LONGEST_VALUE
from moodtide.web.shelf import Draft, Shelf
from moodtide.web.workbench import Download, Form, Workbench, changes, reads
from moodtide.wording import Wording
from schemas.errors import InputError
from schemas.settings.alerts import Language

_MOST_SECONDS = PATIENCE_SECONDS - 10  # for a model, so that its failure still reaches the page

Text = Annotated[str, Meta(max_length=LONGEST_VALUE)]


class Asked(Form, frozen=True, kw_only=True):
    watch: Text | None = None
    start: Text | None = None
    end: Text | None = None
    event: Text | None = None
    language: Language = "zh"


class Shown(Form, frozen=True, kw_only=True):
    id: str


class Saved(Shown, frozen=True, kw_only=True):
    suffix: Literal["html", "docx"]


class Agreed(Shown, frozen=True, kw_only=True):
    seal: str
    language: Language = "zh"  # the page's, for a failure


class Model(Form, frozen=True, kw_only=True):
    url: str
    model: str
    key: str = ""


@reads
def head(workbench: Workbench, form: Asked) -> dict[str, object]:
    """The report's first lines, which come far sooner. None where its preview is ready."""
    results = workbench.results()
    request = _request(results, form)
    if workbench.kept(_shelf).find((request, stamp_of(results))):
        return {"html": None}
    (facts,) = digest_head(results, request).rows
    return {"html": render(opening(facts, form.language))}


@reads
def preview(workbench: Workbench, form: Asked) -> dict[str, object]:
    results, shelf = workbench.results(), workbench.kept(_shelf)
    request = _request(results, form)
    question = request, stamp_of(results)
    if found := shelf.find(question):
        return _preview(*found)
    erasures = shelf.erasures()
    answer = digest(results, request)
    (facts,) = answer.rows
    draft = Draft(facts, form.language, answer.warnings, erasures, question)
    return _preview(shelf.put(draft), draft)


@reads
def download(workbench: Workbench, form: Saved) -> Download:
    report, kind = workbench.kept(_shelf).get(form.id).report, FORMATS[form.suffix]
    return Download(file_name(report, form.suffix), kind.content_type, kind.write(report))


@reads
def writer(workbench: Workbench, _: Form) -> dict[str, object]:
    return {"is_on": bool(workbench.live.project.settings.briefs.url)}


@changes
def model(workbench: Workbench, _: Form) -> dict[str, object]:
    settings = workbench.project.settings.briefs
    return {"url": settings.url, "model": settings.model, "has_key": settings.has_key}


@changes
def save_model(workbench: Workbench, form: Model) -> None:
    set_model(workbench.project, form.url, form.model, form.key)


@changes
def forget_model(workbench: Workbench, _: Form) -> None:
    remove_model(workbench.project)


@changes
def prompt(workbench: Workbench, form: Shown) -> dict[str, object]:
    question = _question(workbench, workbench.kept(_shelf).get(form.id))
    settings, dossier = question.endpoint.settings, question.dossier
    return {
        "url": settings.endpoint,
        "model": settings.model,
        "facts": len(dossier.facts),
        "posts": len(dossier.posts),
        "messages": question.messages,
        "seal": question.seal,
    }


@changes
def write(workbench: Workbench, form: Agreed) -> dict[str, object]:
    shelf, turn = workbench.kept(_shelf), workbench.kept(_turn)
    draft = shelf.get(form.id)
    question = _question(workbench, draft)
    if question.seal != form.seal:
        raise InputError("The model or its address has changed, so nothing was sent. Ask again.")
    if not turn.acquire(blocking=False):
        raise InputError("Another analysis is being written. Try again in a minute.")
    try:
        section, failure = question.send()
    finally:
        turn.release()
    frame = draft.facts.frame
    draft = replace(draft, question=None, written=section)
    return _preview(shelf.put(draft), draft) | {
        "failure": failure and why_not(Wording(form.language, frame.span, frame.grid), failure),
        "blocks": _blocks(section),
    }


def _request(results: Results, form: Asked) -> DigestRequest:
    given = {"watch": form.watch, "start": form.start, "end": form.end, "event": form.event}
    values = read_options(digest.options, given, results.zone)
    return DigestRequest(**values, language=form.language)


def _shelf(workbench: Workbench) -> AbstractContextManager[Shelf]:
    return Shelf.open(partial(erasure_stamp, workbench.live))


def _turn(_: Workbench) -> "nullcontext[Lock]":
    """One slow model must not take every thread that changes things."""
    return nullcontext(Lock())


def _question(workbench: Workbench, draft: Draft) -> Question:
    return Question.of(workbench.project, draft.facts, draft.language, _MOST_SECONDS)


def _preview(id_: str, draft: Draft) -> dict[str, object]:
    report = draft.report
    return {
        "id": id_,
        "subject": report.subject,
        "documents": draft.facts.now.documents,
        "warnings": draft.warnings,
        "contents": [(one.name, one.title) for one in report.sections if one.title],
        "html": render(report),
    }


def _blocks(section: Section) -> list[dict[str, object]]:
    return [{"kind": type(block).__name__, **vars(block)} for block in section.blocks]
