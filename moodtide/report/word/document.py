"""Writes a report's blocks into a Word document. Styles decide how everything looks."""

from collections.abc import Sequence
from io import BytesIO

from docx.shared import Emu, Mm, RGBColor
from docx.table import Table
from docx.text.paragraph import Paragraph as WordParagraph

from moodtide.report.blocks import (
    Block,
    Chart,
    Heading,
    Line,
    Paragraph,
    Quotation,
    Report,
    Run,
    Shares,
    Strips,
    Tiles,
    Timetable,
    Words,
)
from moodtide.report.colours import colours
from moodtide.report.word.blank import TEXT_WIDTH, blank
from moodtide.report.word.charts import draw_bars, draw_shares
from moodtide.report.word.lines import write_line

# A style is named by its id in `templates/styles.xml`.
_LOOKS = {
    "plain": "BodyText",
    "lead": "Lead",
    "note": "Note",
    "warning": "Warning",
    "bullet": "ListBullet",
}
_TIME_COLUMN = Mm(34)


def write_word(report: Report) -> bytes:
    writer = _Writer(report)
    writer.add("Kicker", [Run(report.say("head.title"))])
    writer.add("Title", [Run(report.subject)])
    writer.add("Subtitle", [Run(" · ".join(filter(None, (report.period, report.filters))))])
    for section in report.sections:
        if section.title:
            writer.add("Heading1", [Run(section.title)])
        for before, block in zip([None, *section.blocks], section.blocks, strict=False):
            writer.write(block, before)
    file = BytesIO()
    writer.document.save(file)
    return file.getvalue()


class _Writer:
    def __init__(self, report: Report) -> None:
        self.report, self.document = report, blank(report)

    def add(self, style: str, line: Line = (), *, keep: bool = False) -> WordParagraph:
        """`keep` holds it on the page of the next paragraph."""
        return _fill(self.document.add_paragraph(), style, line, keep=keep)

    def write(self, block: Block, before: Block | None) -> None:
        match block:
            case Heading(line, level):
                self.add(f"Heading{level}", line)
            case Paragraph(line, look):
                self.add(_LOOKS[look], line, keep=look == "note" and isinstance(before, Heading))
            case Quotation():
                self._quotation(block)
            case Tiles():
                self._tiles(block)
            case Timetable(stages):
                rows = [[[Run(when, "note")], [Run(what)]] for when, what in stages]
                widths = _TIME_COLUMN, TEXT_WIDTH - _TIME_COLUMN
                self._table("Ruled", "TableText", rows, widths)
            case Words(words):
                self.add("BodyText", self._listed(words))
            case Shares():
                self._shares(block)
            case Chart(title, bars, episodes):
                self.add("Caption", [Run(title)])
                place = self.add("Figure")
                draw_bars(place, self.report, bars, title=title, height=Mm(52), episodes=episodes)
            case Strips():
                self._strips(block)

    def _quotation(self, block: Quotation) -> None:
        felt = (block.emotion or "").title()
        self.add(f"Quote{felt}", block.line, keep=bool(block.notes))
        for note in block.notes:
            self.add(f"QuoteNote{felt}", note)

    def _tiles(self, block: Tiles) -> None:
        table = self._table("Tiles", "TableNote", [[[Run(one.label)] for one in block.tiles]])
        for cell, tile in zip(table.rows[0].cells, block.tiles, strict=True):
            _fill(cell.add_paragraph(), "KeyFigure", [Run(tile.figure)])
            _fill(cell.add_paragraph(), "TableText", [Run(tile.remark)])

    def _listed(self, words: Sequence[tuple[str, str]]) -> Line:
        comma, line = Run(self.report.say("marks.comma")), list[Run]()
        for word, count in words:
            line += [comma, Run(word), Run(count and f"\xa0{count}", "note")]
        return line[1:]

    def _shares(self, block: Shares) -> None:
        say, shares = self.report.say, block.shares
        self.add("Label", block.line)
        draw_shares(self.add("Figure", keep=True), self.report, block, Mm(5))
        names = [[Run("■ "), Run(say(f"series.{one.emotion}"))] for one in shares]
        figures = [[Run(one.figure, "strong")] for one in shares]
        bands = [[Run(one.band, "note")] for one in shares]
        table = self._table("Shares", "TableNote", [names, figures, bands])
        for cell, share in zip(table.rows[0].cells, shares, strict=True):
            square = cell.paragraphs[0].runs[0]
            square.font.color.rgb = RGBColor.from_string(colours()[share.emotion].upper())

    def _strips(self, block: Strips) -> None:
        self.add("Caption", [Run(block.title)])
        for number, (line, bars) in enumerate(block.strips, 1):
            is_last = number == len(block.strips)
            self.add("TableText", line, keep=True)
            draw_bars(
                self.add("Figure", keep=not is_last),
                self.report,
                bars,
                title=line[0].text,
                height=Mm(14 if is_last else 9),
                is_strip=True,
                has_axis=is_last,
            )

    def _table(
        self, style: str, look: str, rows: Sequence[Sequence[Line]], widths: Sequence[int] = ()
    ) -> Table:
        """`look` is the style of its text. The table stays on one page."""
        table: Table = self.document.add_table(len(rows), len(rows[0]))
        table._tbl.tblPr.style, table.autofit = style, False
        for column, width in zip(table.columns, widths, strict=False):
            for part in (column, *column.cells):
                part.width = Emu(width)
        for number, (row, lines) in enumerate(zip(table.rows, rows, strict=True), 1):
            for cell, line in zip(row.cells, lines, strict=True):
                _fill(cell.paragraphs[0], look, line, keep=number < len(rows))
        return table


def _fill(paragraph: WordParagraph, style: str, line: Line, *, keep: bool = False) -> WordParagraph:
    paragraph._p.style = style
    paragraph.paragraph_format.keep_with_next = keep or None
    write_line(paragraph, line)
    return paragraph
