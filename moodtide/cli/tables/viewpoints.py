"""How a viewpoint reads in a terminal."""

from moodtide.cli.tables.base import COLOURS, show_line
from moodtide.queries.catalog.viewpoints import ViewpointRow
from moodtide.terminal import counted, percent


def show_viewpoint(row: ViewpointRow) -> None:
    about = [f"{percent(row.share)}, {counted(row.voices, 'voice')}"]
    if row.emotion:
        about.append(row.emotion)
    if row.target:
        about.append(f"about {row.target}")
    if row.asks:
        about.append("asks for something")
    show_line()
    show_line(f"{row.number}. {row.label}", "bold")
    show_line("   " + "  ".join(about), COLOURS.get(row.emotion or "", "dim"))
    for quote, url in zip(row.quotes, row.quote_urls, strict=True):
        show_line(f"   “{quote}”  {url}".rstrip())
