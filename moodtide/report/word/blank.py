"""An empty A4 document with the report's styles, properties and page numbers."""

from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE as RELATION
from docx.opc.rel import Relationships
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Mm

from moodtide.report.blocks import Report
from moodtide.report.charts import STACKED
from moodtide.report.templating import filled

_PAPER, _MARGIN = (210, 297), 22  # millimetres
TEXT_WIDTH = Mm(_PAPER[0] - 2 * _MARGIN)
_LONGEST_PROPERTY = 255
_NEEDED = {
    RELATION.OFFICE_DOCUMENT,
    RELATION.CORE_PROPERTIES,
    RELATION.STYLES,
    RELATION.SETTINGS,
    RELATION.NUMBERING,
    RELATION.THEME,
}


def blank(report: Report) -> Document:
    document, language = docx.Document(), "zh-CN" if report.say.language == "zh" else "en-GB"
    for relations in (document.part.rels, document.part.package.rels):
        _prune(relations)
    styles = filled("styles.xml", emotions=STACKED, width=TEXT_WIDTH.twips)
    document.styles.element[:] = parse_xml(styles)
    document.settings.element[:] = parse_xml(filled("settings.xml"))

    about = document.core_properties
    about.author = about.comments = ""
    about.title, about.language = report.title[:_LONGEST_PROPERTY], language
    about.created = about.modified = datetime.now(UTC)

    (section,) = document.sections
    section.page_width, section.page_height = map(Mm, _PAPER)
    section.left_margin = section.right_margin = Mm(_MARGIN)
    section.top_margin = section.bottom_margin = Mm(_MARGIN)
    (footer,) = section.footer.paragraphs
    footer.add_run(f"{report.say('head.title')} · {report.period}\t")
    number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    number.append(footer.add_run("1")._r)
    footer._p.append(number)
    return document


def _prune(relations: Relationships) -> None:
    """The library's template brings a thumbnail, and the name of the program that saved it."""
    for name in [name for name, one in relations.items() if one.reltype not in _NEEDED]:
        del relations[name]
