"""Erases from the crawl's own files: the frontier, and the articles in a `save_folder`."""

import shutil
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from moodtide.project import ProjectFolder
from producers.crawler.saved_pages import file_name, parts_folder_name
from producers.sources.erased import Erased
from producers.sources.redaction.contexts import redact_context
from schemas.errors import InputError
from schemas.settings.sources.sites import Site


def redact_frontier(frontier: sqlite3.Connection, erased: Erased) -> None:
    rows = frontier.execute("SELECT id, url, context FROM requests WHERE context != ''")
    changes = [
        (left, id_)
        for id_, url, context in rows
        if (left := redact_context(context, url, erased)) != context
    ]
    with frontier:
        frontier.executemany("UPDATE requests SET context = ? WHERE id = ?", changes)
    # Requests that were replaced long ago still lie in its free pages.
    frontier.execute("VACUUM")
    frontier.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def remove_saved_pages(project: ProjectFolder, urls: Iterable[str]) -> None:
    folders = {
        project.folder / Path(site.save_folder).expanduser()
        for site in project.settings.sources
        if isinstance(site, Site) and site.save_folder
    }
    articles = (url for url in urls if "://" in url) if folders else ()
    names = (name for url in articles for name in (file_name(url), parts_folder_name(url)))
    for path in (folder / name for name in names for folder in folders):
        try:
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot remove {path}: {error.strerror}. Mend this, and erase again."
            ) from error
