"""Times each screen in Chromium, on a stored project: `python -m benchmarks.screens DIR [WORD]`.

With a word, it times only the rows that have it in their name.
"""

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
from moodtide.queries.warming import warm_up
from moodtide.web import shelf
from moodtide.web.serving import serving
from moodtide.web.signing_in import link_to, with_key
from streams.emotion.series.sql import count_documents
from streams.events.viewpoints.reading import remembered_opinion

REPEATS = 3
SLOW_SECONDS = 4  # a screen that takes longer is timed once
DAY = 86_400
# What she came for, on the screens that show it before the rest.
_MAIN_ANSWERS = {
    "explore": "#timeline .plot svg",
    "event": "#summary .summary",
    "reports": "iframe",
    "watches": ".matches .total",
}
# Resolves to the seconds until the screen shows its main answer, and until it shows all of them.
_VISIT = """async ([address, name, main]) => {
    const { go } = await import("./static/core/address.js");
    const all = (selector) => [...document.querySelectorAll(`[data-screen="${name}"] ${selector}`)];
    const shows = (selector) => all(selector).some((one) => one.checkVisibility());
    const began = performance.now();
    const since = () => (performance.now() - began) / 1000;
    go(address);
    let first;
    do {
        await new Promise((then) => setTimeout(then, 15));
        if (main && shows(main)) first ??= since();
        if (shows(".problem") || since() > 120) throw new Error(`${address} failed.`);
    } while (!shows("h1") || shows(":is(.skeleton, [aria-busy], .plot:empty)"));
    return [first ?? since(), since()];
}"""


def addresses(results: Results) -> list[dict[str, str]]:
    counts = count_documents(results.generation.database)
    names = (watch.name for watch in results.generation.analysis.watches)
    largest = sorted(names, key=lambda name: counts.get(name, 0))[-1:]
    request = EventsRequest(start=results.head() - DAY, order="size", limit=1)
    return [
        *({"screen": name} for name in ("today", "watches", "files", "sources", "alerts", "audit")),
        {"screen": "watches", "words": "小米"},
        *({"screen": "event", "event": row.id} for row in events(results, request).rows),
        {"screen": "compare"},
        *(
            {"screen": name, "watch": watch}
            for name in ("explore", "regions", "reports")
            for watch in (*largest, "all")
        ),
    ]


def time_visit(page: Page, live: Live, link: URL, address: dict[str, str]) -> tuple[float, float]:
    """From a new page that has been idle. No page, server or engine has kept an answer."""
    name = address["screen"]
    page.goto("about:blank")
    page.goto(str(link.with_query(screen="files" if name == "alerts" else "alerts")))
    page.wait_for_function("() => Boolean(window.Plotly)")
    remembered_opinion.cache_clear()
    live.catalogue.database.run("SYSTEM DROP QUERY CONDITION CACHE")
    main, whole = page.evaluate(
        _VISIT, [str(URL().with_query(address)), name, _MAIN_ANSWERS.get(name)]
    )
    return main, whole


def main(folder: Path, only: str = "") -> None:
    project = ProjectFolder.open(folder)
    web, key = with_key(replace(project.settings.web, port=0))
    shelf.KEPT_SECONDS = 0
    with Live.open(project) as live, serving(live, web) as url, sync_playwright() as playwright:
        if not (results := live.results()):
            raise NothingStoredError(project)
        warm_up(live)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1440, "height": 900})
        link = link_to(url, key)
        print(f"{'seconds':<32}{'main answer':>12}{'whole':>8}{'runs':>6}")
        for address in addresses(results):
            if only not in (name := " ".join(address.values())):
                continue
            runs = [time_visit(page, live, link, address)]
            while len(runs) < REPEATS and runs[0][1] < SLOW_SECONDS:
                runs.append(time_visit(page, live, link, address))
            answer, whole = map(median, zip(*runs, strict=True))
            print(f"{name:<32}{answer:>12.2f}{whole:>8.2f}{len(runs):>6}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
