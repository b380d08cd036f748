"""Fills in the files of `templates/`. Every value is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from moodtide.report.colours import colours

_TEMPLATES = Environment(
    loader=PackageLoader("moodtide.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def filled(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(colours=colours(), **values)
