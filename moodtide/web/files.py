"""The page's own files, those of the libraries that it is built with, and its translations."""

from importlib.metadata import distribution
from pathlib import Path

from aiohttp import hdrs, web

from moodtide.web.messages import messages_in

STATIC = Path(__file__).with_name("static")

_BOOTSTRAP = "flask_bootstrap/static/bootstrap5"
# Each comes in a Python package, so that users need no Node and the page asks no other server.
_LIBRARIES = {
    "plotly.min.js": ("plotly", "plotly/package_data/plotly.min.js"),
    "bootstrap.min.css": ("bootstrap-flask", f"{_BOOTSTRAP}/css/bootstrap.min.css"),
    "bootstrap.min.js": ("bootstrap-flask", f"{_BOOTSTRAP}/js/bootstrap.min.js"),
    "popper.min.js": ("bootstrap-flask", f"{_BOOTSTRAP}/umd/popper.min.js"),
    "icons.min.css": ("bootstrap-flask", f"{_BOOTSTRAP}/css/font/bootstrap-icons.min.css"),
    "fonts/bootstrap-icons.woff2": (
        "bootstrap-flask",
        f"{_BOOTSTRAP}/css/font/fonts/bootstrap-icons.woff2",
    ),
}


def add_files(app: web.Application) -> None:
    paths = _paths()

    async def file(request: web.Request) -> web.FileResponse:
        """The name is only compared, and never becomes a path."""
        if not (path := paths.get(request.match_info.get("name", "index.html"))):
            raise web.HTTPNotFound
        return web.FileResponse(path, headers={hdrs.CACHE_CONTROL: "no-cache"})

    async def translations(request: web.Request) -> web.Response:
        return web.json_response(messages_in(request.match_info["language"]))

    app.router.add_get("/", file)
    app.router.add_get("/static/messages/{language:zh|en}.json", translations)
    app.router.add_get("/static/{name:.+}", file)


def _paths() -> dict[str, Path]:
    own = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*.*")}
    return own | {
        name: Path(str(distribution(package).locate_file(path)))
        for name, (package, path) in _LIBRARIES.items()
    }
