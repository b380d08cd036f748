"""An audit's result, as a table and in words."""

from collections.abc import Sequence

from moodtide.actions.auditing.checking import Audit, AuditRow
from moodtide.cli.tables.base import show_line, show_table
from moodtide.terminal import clock, counted, percent, signed


def show_audit(audit: Audit, rows: Sequence[AuditRow]) -> None:
    sample, (polarity, *emotions) = audit.sample, rows
    first, last = (clock(audit.results.moment(at)) for at in (sample.span[0], sample.span[1] - 1))
    limits = sample.kind, *sample.sources, *sample.platforms, *sample.regions
    scope = ", ".join(filter(None, (sample.watch, *limits)))
    show_table(
        ["", ">shown", ">yours", ">95% band", ">gap", "beyond chance", ">labels", ">agreed"],
        map(_cells, rows),
        f"{scope}: {counted(polarity.labels, 'label')} for "
        f"{counted(audit.documents, 'document')}, {first} to {last}",
    )
    show_line()
    gaps = [(row, row.gap) for row in (*emotions, polarity) if row.beyond_chance and row.gap]
    for row, gap in gaps:
        size = f"{abs(gap):.2f}" if row is polarity else counted(round(100 * abs(gap)), "point")
        way = "higher" if gap > 0 else "lower"
        show_line(f"{row.series.capitalize()} is shown {size} {way} than you would count it.")
    if not gaps:
        show_line(
            "No gap is more than chance would give. Your labels fix each share to within "
            f"{counted(round(100 * audit.margin), 'point')}."
        )
    if polarity.agreement is not None:
        show_line(f"You and the model gave the same label to {percent(polarity.agreement)}.")


def _cells(row: AuditRow) -> list[str]:
    as_text = signed if row.series == "polarity" else percent
    gap = ""
    if row.gap is not None:
        gap = signed(row.gap) if row.series == "polarity" else f"{100 * row.gap:+z.0f}"
    return [
        row.series,
        as_text(row.shown),
        as_text(row.yours),
        f"{as_text(row.yours_low)} to {as_text(row.yours_high)}",
        gap,
        row.verdict,
        f"{row.labels:,}",
        percent(row.agreement),
    ]
