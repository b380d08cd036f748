"""A facet is a watch `within` another: it holds only documents that its parent holds too."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from schemas.settings.watches import ALL, Watch

MOST_LEVELS = 5


def resolved(watches: Sequence[Watch]) -> tuple[Watch, ...]:
    """Gives each facet its parent in place of the name, and the kind and sources it inherits.

    It can then be matched, compared or sent alone. A `ValueError` starts with the setting's key.
    """
    by_name = {watch.name: watch for watch in watches}
    places = {watch.name: f"watches[{index}]" for index, watch in enumerate(watches)}
    found = []
    for watch in watches:
        *facets, parent = _line(watch, by_name, places)
        parent = replace(parent, within=parent.parent)
        for facet in reversed(facets):
            parent = _narrowing(parent, facet, places[facet.name])
        found.append(parent)
    return tuple(found)


def _line(watch: Watch, by_name: Mapping[str, Watch], places: Mapping[str, str]) -> list[Watch]:
    """The watch, its parent, and so on."""
    line = [watch]
    while isinstance(name := line[-1].within, str) and name != ALL:
        key, names = f"{places[line[-1].name]}.within", [one.name for one in line]
        if name not in by_name:
            raise ValueError(f"{key}: no watch is named {name!r}")
        if name in names:
            circle = " within ".join(map(repr, [*names[names.index(name) :], name]))
            raise ValueError(f"{key}: a watch cannot lie within itself, as in {circle}")
        if len(line) == MOST_LEVELS:
            raise ValueError(
                f"{places[watch.name]}.within: watches nest {MOST_LEVELS} deep at most"
            )
        line.append(by_name[name])
    return line


def _narrowing(parent: Watch, facet: Watch, place: str) -> Watch:
    if parent.kind and facet.kind not in (None, parent.kind):
        raise ValueError(
            f"{place}.kind: it lies within {parent.name!r}, which is all {parent.kind}"
        )
    for source in facet.sources if parent.sources else ():
        if source not in parent.sources:
            raise ValueError(
                f"{place}.sources: it lies within {parent.name!r}, which leaves out {source!r}"
            )
    return replace(
        facet,
        within=parent,
        kind=facet.kind or parent.kind,
        sources=facet.sources or parent.sources,
    )
