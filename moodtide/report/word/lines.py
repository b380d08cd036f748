"""Writes text into a Word paragraph. It only ever becomes the content of a run."""

import re
from urllib.parse import quote

from docx.opc.constants import RELATIONSHIP_TYPE as RELATION
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from lxml.etree import _Element

from moodtide.report.blocks import Line, Run, by_script

_STYLES = {"strong": "Strong", "note": "Aside", "cue": "Cue", "badge": "Badge"}
_HAN = re.compile("[\u3400-\u9fff]")
_LONGEST_LINK = 2000  # Word's limit is a little higher


def write_line(paragraph: Paragraph, line: Line) -> None:
    for run in line:
        link = _link(paragraph, run)
        text = f"{run.text}." if run.look == "badge" else run.text
        for piece, is_tibetan in by_script(text):
            written = paragraph.add_run(piece)
            written._r.style = _STYLES.get(run.look) if link is None else "Hyperlink"
            if is_tibetan:
                written.font.complex_script = True
            elif _HAN.search(piece):  # or its quotation marks would come from the Latin font
                written._r.get_or_add_rPr().get_or_add_rFonts().set(qn("w:hint"), "eastAsia")
            if link is not None:
                link.append(written._r)


def _link(paragraph: Paragraph, run: Run) -> _Element | None:
    """Word calls a whole file damaged if one address in it has a character that no URI may."""
    url = quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", run.url), safe="%/:?#@!$&'()*+,;=")
    if not url or len(url) > _LONGEST_LINK:
        return None
    relation = paragraph.part.relate_to(url, RELATION.HYPERLINK, is_external=True)
    link = OxmlElement("w:hyperlink", {qn("r:id"): relation})
    paragraph._p.append(link)
    return link
