"""Draws a report as one HTML page that has no script and loads nothing."""

import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from moodtide.queries.claims.moods import FEWEST_SPEAKERS
from moodtide.queries.digest.rows import Digest, Quote
from moodtide.report.brief import Brief
from moodtide.report.charts import HEIGHT, STACKED, WIDTH, Charts
from moodtide.report.sentences import Sentences
from moodtide.report.small_print import SmallPrint
from moodtide.terminal import one_line
from moodtide.wording import Wording
from streams.emotion.series.contrast import FEWEST_DOCUMENTS

_TIBETAN_RUN = re.compile("([\u0f00-\u0fff]+(?: [\u0f00-\u0fff]+)*)")
_LIGHT_COLOURS = re.compile(r"^:root \{.*?\}", re.M | re.S)


def render(facts: Digest, language: str, made_at: int) -> str:
    say, brief = Wording(language, facts.frame.span, facts.frame.grid), Brief.of(facts)
    return (
        _templates()
        .get_template("report.html")
        .render(
            say=say,
            facts=facts,
            brief=brief,
            tell=Sentences(say, facts, brief),
            small_print=SmallPrint(say, facts),
            charts=Charts(facts.frame, facts.estimator),
            made_at=made_at,
        )
    )


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("moodtide.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"one_line": one_line, "said": _said, "marked": _marked}
    templates.globals |= {
        "colours": _colours(),
        "box": f"0 0 {WIDTH} {HEIGHT}",
        "stacked": STACKED,
        "fewest": {"posts": FEWEST_DOCUMENTS, "speakers": FEWEST_SPEAKERS},
    }
    return templates


def _colours() -> Markup:
    """The live page's own, for a light background, since a report gets printed."""
    theme = (files("moodtide.web") / "static" / "theme.css").read_text("utf-8")
    return Markup(_LIGHT_COLOURS.findall(theme)[0])


def _said(text: str) -> Markup:
    """Text with others' words in it. No mark can turn its direction, and Tibetan gets its font."""
    runs = enumerate(_TIBETAN_RUN.split(one_line(text)))
    tibetan = Markup('<span lang="bo">{}</span>')
    return Markup().join(tibetan.format(run) if at % 2 else escape(run) for at, run in runs)


def _marked(quote: Quote) -> Markup:
    pieces, done = [], 0
    for start, end in quote.cues:
        cue = Markup("<mark>{}</mark>").format(_said(quote.text[start:end]))
        pieces += [_said(quote.text[done:start]), cue]
        done = end
    return Markup().join([*pieces, _said(quote.text[done:])])
