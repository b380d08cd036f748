"""Draws a report as one HTML page that has no script and loads nothing."""

from markupsafe import Markup, escape

from moodtide.report.blocks import Report, by_script
from moodtide.report.shapes import HEIGHT, WIDTH, Shapes
from moodtide.report.templating import filled


def render(report: Report) -> str:
    return filled(
        "report.html",
        report=report,
        say=report.say,
        shapes=Shapes(report.frame),
        box=f"0 0 {WIDTH} {HEIGHT}",
        said=_said,
        kind_of=lambda block: type(block).__name__,
    )


def _said(text: str) -> Markup:
    tibetan = Markup('<span lang="bo">{}</span>')
    pieces = by_script(text)
    return Markup().join(tibetan.format(one) if is_bo else escape(one) for one, is_bo in pieces)
