"""A site's articles as files, for the sources that have a `save_folder`."""

import logging
import re
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from producers.sources.news.hints import read_hint
from schemas.messages.pages import FetchedPage
from schemas.settings.sources import Source
from schemas.settings.sources.sites import Site

log = logging.getLogger(__name__)


class SavedPages:
    """The folders come from this node's own settings, so that no message can choose a path."""

    def __init__(self, sources: Iterable[Source], project_folder: Path) -> None:
        self._folders = {
            site.name: project_folder / Path(site.save_folder).expanduser()
            for site in sources
            if isinstance(site, Site) and site.save_folder
        }
        self._failing: set[Path] = set()

    def save(self, page: FetchedPage) -> None:
        """A failure does not stop the crawl, since the log has the page."""
        folder = self._folders.get(page.source)
        if folder is None or page.layout != "site_article":
            return
        earlier = read_hint(page.context).earlier
        within = folder / parts_folder_name(earlier.article.id) if earlier else folder
        try:
            within.mkdir(parents=True, exist_ok=True)
            (within / file_name(page.url)).write_bytes(page.body)
            self._failing.discard(folder)
        except OSError as error:
            if folder not in self._failing:
                self._failing.add(folder)
                log.warning("Cannot save pages in %s: %s. Kafka has them.", folder, error.strerror)


def parts_folder_name(article_id: str) -> str:
    """Of the folder for an article's later pages, which `erase` must find by its id alone."""
    return file_name(article_id).removesuffix(".html") + "-pages"


def file_name(url: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9]+", "-", url.partition("://")[2]).strip("-")
    return f"{readable[:120]}-{blake2b(url.encode(), digest_size=6).hexdigest()}.html"
