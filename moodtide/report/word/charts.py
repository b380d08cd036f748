"""Word's own charts. Each carries its figures in a workbook, so that it can be edited."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from io import BytesIO
from math import ceil
from typing import NamedTuple

from docx.opc.constants import CONTENT_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE as RELATION
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.shared import Length
from docx.text.paragraph import Paragraph
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from moodtide.queries.claims.periods import overlap
from moodtide.report.blocks import Bars, Report, Shares, shown
from moodtide.report.templating import filled
from moodtide.report.word.blank import TEXT_WIDTH

_MOST_LABELS = 7
_ROUND_STEPS = (1, 2, 3, 4, 6, 12, 24, 48)
_FORMATS = {"posts": "#,##0", "share": "0%", "polarity": "+0.0;−0.0;0"}


class Column(NamedTuple):
    """A series, and its column of the workbook."""

    series: str
    name: str
    values: Sequence[float | None]
    letter: str


def draw_bars(
    paragraph: Paragraph,
    report: Report,
    bars: Bars,
    *,
    title: str,
    height: Length,
    episodes: Sequence[int] = (),
    is_strip: bool = False,
    has_axis: bool = True,
) -> None:
    slots, series = bars.slots, dict(bars.series)
    marked = list(enumerate(map(report.frame.bucket, episodes), 1))
    numbers = {
        place: ", ".join(here)
        for place, slot in enumerate(slots)
        if (here := [str(number) for number, bucket in marked if bucket == slot])
    }
    if numbers:
        stacks = [sum(filter(None, parts)) for parts in zip(*series.values(), strict=True)]
        series["episode"] = [stack if at in numbers else None for at, stack in enumerate(stacks)]
    if report.holes:
        series["hole"] = [1 if any(overlap(s, h) for h in report.holes) else None for s in slots]
    least = ceil(len(slots) / _MOST_LABELS)
    _draw(
        paragraph,
        report,
        "bars.xml",
        title,
        height,
        [_label(report, start) for start, _ in slots],
        series,
        bars=bars,
        form=_FORMATS[bars.unit],
        numbers=numbers,
        step=next((step for step in _ROUND_STEPS if step >= least), least),
        is_strip=is_strip,
        has_axis=has_axis,
    )


def draw_shares(paragraph: Paragraph, report: Report, block: Shares, height: Length) -> None:
    whose, series = block.line[0].text, {one.emotion: [one.value] for one in block.shares}
    _draw(paragraph, report, "shares.xml", whose, height, [whose], series, form=_FORMATS["share"])


def _draw(
    paragraph: Paragraph,
    report: Report,
    template: str,
    title: str,
    height: Length,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    **values: object,
) -> None:
    columns = [
        Column(key, _name(report, key), figures, xl_col_to_name(place))
        for place, (key, figures) in enumerate(series.items(), 1)
    ]
    story, package = paragraph.part, paragraph.part.package
    assert package
    book = Part(
        package.next_partname("/word/embeddings/figures%d.xlsx"),
        CONTENT_TYPE.SML_SHEET,
        _workbook(labels, columns),
    )
    xml = filled(template, labels=labels, columns=columns, book="rId1", **values)
    name = package.next_partname("/word/charts/chart%d.xml")
    chart = Part(name, CONTENT_TYPE.DML_CHART, xml.encode(), package)
    chart.load_rel(RELATION.PACKAGE, book, "rId1")
    drawing = filled(
        "drawing.xml",
        chart=story.relate_to(chart, RELATION.CHART),
        number=story.next_id,
        title=shown(title),
        size=(int(TEXT_WIDTH), int(height)),
    )
    paragraph.add_run()._r.append(parse_xml(drawing))


def _label(report: Report, time: int) -> str:
    """A date in words and an hour are together too long for an axis."""
    grid, label = report.frame.grid, report.say.bucket_start(time)
    if grid.grain == "1d" or label == report.say.clock(time):
        return label
    return f"{datetime.fromtimestamp(time, grid.zone):%m-%d %H:%M}"


def _name(report: Report, series: str) -> str:
    return report.say(f"{'charts' if series in ('hole', 'episode') else 'series'}.{series}")


def _workbook(labels: Sequence[str], columns: Sequence[Column]) -> bytes:
    """It holds only our own words, times and numbers."""
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Sheet1")
        sheet.set_column(0, 0, 18)
        sheet.write_column(1, 0, labels)
        for column in columns:
            sheet.write_column(f"{column.letter}1", [column.name, *column.values])
    return file.getvalue()
