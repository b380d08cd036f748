"""The calls of the Files screen: uploads, past imports and the demo."""

import asyncio
from contextlib import AbstractContextManager, closing
from pathlib import Path

import msgspec
from aiohttp import web

from moodtide.actions.importing.queue import ImportQueue, Undoing
from moodtide.actions.importing.uploads import MEGABYTE, Upload, check_is_no_bomb
from moodtide.demo.beside import Demo, DemoState
from moodtide.queries.imports import ImportedFile, imported_files
from moodtide.terminal import Step
from moodtide.web.guards import unread
from moodtide.web.workbench import Download, Form, Workbench, changes, reads
from producers.importing.names import digest_of, stem_of
from producers.importing.plans import Choices
from producers.importing.preview import Preview
from producers.sources.platforms.catalogue import platforms
from producers.sources.rows.pages import KEYS
from producers.sources.rows.places import platform_in
from schemas.errors import InputError
from schemas.formats.charsets import codec_of
from schemas.settings.fields import Name

SILENCE_SECONDS = 60
MOST_LISTED = 200


class Chosen(Form, frozen=True, kw_only=True):
    id: str


class Reading(Chosen, frozen=True, kw_only=True):
    choices: Choices = msgspec.field(default_factory=Choices)

    def __post_init__(self) -> None:
        choices = self.choices
        if unknown := choices.columns.keys() - set(KEYS):
            raise ValueError(f"{min(unknown)!r} is no meaning of a column")
        if choices.platform and not platform_in(choices.platform):
            raise ValueError(f"{choices.platform!r} is no platform")
        try:
            codec_of(choices.encoding or "utf-8")
        except LookupError:
            raise ValueError(f"{choices.encoding!r} is no encoding") from None


class Importing(Reading, frozen=True, kw_only=True):
    source: Name


class Listing(msgspec.Struct):
    files: list[ImportedFile]
    older: int  # how many are left out
    upload_megabytes: int
    platforms: list[str]


class UploadAtWork(msgspec.Struct):
    upload: Upload
    source: str  # unless another is chosen
    file: str  # its id among the imported files, once it is one
    steps: tuple[Step, ...]


class UndoingAtWork(msgspec.Struct):
    undoing: Undoing
    steps: tuple[Step, ...]


class Work(msgspec.Struct):
    uploads: list[UploadAtWork]
    undoings: dict[str, UndoingAtWork]  # by the imported file's id
    demo: DemoState


def _queue(workbench: Workbench) -> AbstractContextManager[ImportQueue]:
    return closing(ImportQueue(workbench.live.project))


def _demo(workbench: Workbench) -> AbstractContextManager[Demo]:
    return closing(Demo(workbench.live.project.folder))


@reads
def imports(workbench: Workbench, _: Form) -> Listing:
    files = list(imported_files(results).values()) if (results := workbench.live.results()) else []
    limit = workbench.live.project.settings.web.upload_megabytes
    older = max(0, len(files) - MOST_LISTED)
    return Listing(files[:MOST_LISTED], older, limit, [one.name for one in platforms()])


@changes
def work(workbench: Workbench, _: Form) -> Work:
    """Not for a reader, since it holds files' cells and the demo's key."""
    queue = workbench.kept(_queue)
    return Work(
        [
            UploadAtWork(
                one,
                stem_of(Path(f"uploads/{one.name}")),
                digest_of(queue.label_of(one)),
                queue.steps(one.id),
            )
            for one in queue.uploads.all()
        ],
        {
            digest_of(label): UndoingAtWork(one, queue.steps(label))
            for label, one in queue.undoings.copy().items()
        },
        workbench.kept(_demo).state(),
    )


@changes
async def upload(workbench: Workbench, request: web.Request) -> web.Response:
    """The body is the file, and the query has its name."""
    limit = (await asyncio.to_thread(lambda: workbench.project)).settings.web.upload_megabytes
    too_large = f"A file may have {limit:,} MB. Split it, or raise web.upload_megabytes."
    if (size := request.content_length or 0) > limit * MEGABYTE:
        return unread(413, too_large)
    uploads = workbench.kept(_queue).uploads
    try:
        with uploads.receiving(request.query.get("name", ""), size) as (id_, copy):
            if not await _fill(copy, request, limit * MEGABYTE):
                raise web.HTTPRequestEntityTooLarge(limit * MEGABYTE, size)
            await asyncio.to_thread(check_is_no_bomb, copy)
    except web.HTTPRequestEntityTooLarge:
        return unread(413, too_large)
    except InputError as error:
        return unread(400, str(error))
    return web.json_response({"id": id_})


async def _fill(copy: Path, request: web.Request, most: int) -> bool:
    """Says whether the body fits. One may state no length, or be compressed on its way."""
    with await asyncio.to_thread(copy.open, "wb") as file:
        try:
            while piece := await asyncio.wait_for(request.content.read(MEGABYTE), SILENCE_SECONDS):
                if file.tell() + len(piece) > most:
                    return False
                await asyncio.to_thread(file.write, piece)
        except (TimeoutError, ConnectionError, web.RequestPayloadError):
            raise InputError("The upload broke off. Add the file again.") from None
    return True


@changes
def preview(workbench: Workbench, form: Reading) -> Preview:
    return workbench.kept(_queue).preview(workbench.project, form.id, form.choices)


@changes
def start(workbench: Workbench, form: Importing) -> None:
    workbench.kept(_queue).add_import(form.id, form.source, form.choices)


@changes
def stop(workbench: Workbench, form: Chosen) -> None:
    workbench.kept(_queue).stop(form.id)


@changes
def remove(workbench: Workbench, form: Chosen) -> None:
    workbench.kept(_queue).remove(form.id)


@changes
def rejected(workbench: Workbench, form: Chosen) -> Download:
    uploads = workbench.kept(_queue).uploads
    path = uploads.rejected_rows(uploads.find(form.id))
    return Download(path.name, "text/csv; charset=utf-8", path.read_bytes())


@changes
def undo(workbench: Workbench, form: Chosen) -> None:
    labels = {file.id: label for label, file in imported_files(workbench.results()).items()}
    if form.id not in labels:
        raise InputError("That import has been undone already.")
    workbench.kept(_queue).add_undoing(labels[form.id])


@changes
def start_demo(workbench: Workbench, _: Form) -> None:
    workbench.kept(_demo).start()


@changes
def stop_demo(workbench: Workbench, _: Form) -> None:
    workbench.kept(_demo).stop()
