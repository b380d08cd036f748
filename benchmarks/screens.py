"""Times each screen in Chromium, on a stored project: `python -m benchmarks.screens DIR`."""

import shutil
import sys
from pathlib import Path
from statistics import median

from msgspec.structs import replace
from playwright.sync_api import Page, sync_playwright
from yarl import URL

from moodtide.project import ProjectFolder
from moodtide.queries.catalog.events import EventsRequest, events
from moodtide.queries.results import Live, NothingStoredError, Results
from moodtide.web.serving import serving
from moodtide.web.signing_in import link_to, with_key

REPEATS = 3
DAY = 86_400
# Resolves to the seconds until the screen shows its first answer, and until it shows all of them.
_VISIT = """async (address) => {
    const [{ go }, { changed }] = await Promise.all(
        ["address", "api"].map((name) => import(`./static/core/${name}.js`)));
    const frame = () => new Promise((then) => setTimeout(then, 15));
    const count = (selector) =>
        [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility()).length;
    const name = new URLSearchParams(address).get("screen");
    const began = performance.now();
    go(address);
    while (!count(`[data-screen="${name}"] > *`)) await frame();
    let most = 0, first;
    for (let left; (left = count(".screen :is(.skeleton, [aria-busy])")); await frame()) {
        if (left < most) first ??= performance.now();
        most = Math.max(most, left);
    }
    const ended = performance.now();
    return [(first ?? ended) - began, ended - began].map((time) => time / 1000);
}"""


def addresses(results: Results) -> list[dict[str, str]]:
    watches = ["all", *(watch.name for watch in results.generation.analysis.watches[-2:])]
    request = EventsRequest(start=results.head() - DAY, order="size", limit=1)
    return [
        *({"screen": name} for name in ("today", "watches", "files", "sources", "alerts", "audit")),
        {"screen": "watches", "words": "小米"},
        *({"screen": "event", "event": row.id} for row in events(results, request).rows),
        *(
            {"screen": name, "watch": watch}
            for name in ("explore", "compare", "regions", "reports")
            for watch in watches
        ),
    ]


def time_visit(page: Page, home: URL, address: dict[str, str]) -> tuple[float, float]:
    """The page is loaded afresh, so that it has kept no answer."""
    page.goto("about:blank")
    page.goto(str(home))
    page.wait_for_selector(".screen h1")
    page.wait_for_load_state("networkidle")
    first, whole = page.evaluate(_VISIT, str(URL().with_query(address)))
    return first, whole


def main(folder: Path) -> None:
    project = ProjectFolder.open(folder)
    web, key = with_key(replace(project.settings.web, port=0))
    with Live.open(project) as live, serving(live, web) as url, sync_playwright() as playwright:
        if not (results := live.results()):
            raise NothingStoredError(project)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1440, "height": 900})
        home = link_to(url.with_query(screen="alerts"), key)
        print(f"{'seconds':<40}{'first visit':>12}{'first answer':>14}{'whole':>8}")
        for address in addresses(results):
            (_, cold), *warm = (time_visit(page, home, address) for _ in range(1 + REPEATS))
            first, whole = map(median, zip(*warm, strict=True))
            name = " ".join(address.values())
            print(f"{name:<40}{cold:>12.2f}{first:>14.2f}{whole:>8.2f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
