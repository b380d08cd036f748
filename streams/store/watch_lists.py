"""A generation's watches. Unlike its other settings they can change, a revision at a time."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace

from schemas.settings.watches import Watch
from streams.store.clickhouse import Database


class Entry(msgspec.Struct, frozen=True):
    name: str
    number: int  # each definition has its own, so no document keeps a former one's match
    watch: Watch | None  # None for one that was removed, whose results must be emptied
    late: bool = False  # it came after the generation began, so its history must be filled in
    owner: str = ""  # the settings file that wrote it, where that is known


class WatchList(msgspec.Struct, frozen=True):
    revision: int  # 0 until it is stored
    entries: tuple[Entry, ...]  # by name

    @classmethod
    def first(
        cls, watches: Iterable[Watch], owners: Mapping[Watch, str] | None = None
    ) -> "WatchList":
        entries = (
            Entry(watch.name, number, watch, owner=(owners or {}).get(watch, ""))
            for number, watch in enumerate(watches, 1)
        )
        return cls(0, tuple(entries))

    @property
    def watches(self) -> tuple[Watch, ...]:
        return tuple(entry.watch for entry in self.entries if entry.watch)

    @property
    def owners(self) -> dict[Watch, str]:
        return {entry.watch: entry.owner for entry in self.entries if entry.watch}

    def next(
        self, watches: Mapping[str, Watch | None] | None = None, owner: str = ""
    ) -> "WatchList":
        """Returns the next revision, in which `owner` has set these watches, or removed them."""
        entries = {entry.name: entry for entry in self.entries}
        number = max((entry.number for entry in self.entries), default=0)
        for name, watch in sorted((watches or {}).items()):
            if name in entries and entries[name].watch == watch:
                entries[name] = replace(entries[name], owner=owner)
            else:
                number += 1
                entries[name] = Entry(name, number, watch, late=True, owner=owner)
        return WatchList(self.revision + 1, tuple(entries[name] for name in sorted(entries)))


class WatchFile(msgspec.Struct, frozen=True):
    """The watches of one settings file. On shared servers, several files may each have some."""

    owner: str
    watches: tuple[Watch, ...]  # resolved
    is_sole: bool  # no other file can reach these results

    def changes(self, stored: WatchList, insist: bool = False) -> dict[str, Watch | None]:
        """What it sets and removes. It leaves another file's watch alone, unless it must `insist`.

        So a stale copy of the settings, or a machine that has none, undoes nobody's work.
        """
        written = {watch.name: watch for watch in self.watches}
        entries = {entry.name: entry for entry in stored.entries}
        changes = {}
        for name in written.keys() | entries.keys():
            watch, entry = written.get(name), entries.get(name, Entry(name, 0, None))
            if self.is_sole or entry.owner == self.owner:
                is_change = watch != entry.watch
            elif watch:  # taking it over is a change too
                is_change = insist or not entry.owner
            else:
                is_change = insist and not entry.owner and entry.watch is not None
            if is_change:
                changes[name] = watch
        return changes


def write_watch_list(project: Database, generation: int, watches: WatchList) -> None:
    """Of several that write one revision, the first wins. So read it back."""
    live = [(entry.number, entry.watch) for entry in watches.entries if entry.watch]
    row = [
        *(generation, watches.revision, msgspec.json.encode(watches).decode()),
        [number for number, _ in live],
        [watch.name for _, watch in live],
        [f"{number} {source}" for number, watch in live for source in watch.sources or [""]],
    ]
    columns = "generation", "revision", "list", "numbers", "names", "admissions"
    project.insert("watch_lists", columns, [row], once=f"watches {generation} {watches.revision}")


def read_watch_list(project: Database, generation: int, after: int = 0) -> WatchList | None:
    """Returns the latest revision, if it is later than `after`."""
    where = f"generation = {generation:d} AND revision > {after:d}"
    return read_watch_lists(project, where).get(generation)


def read_watch_lists(project: Database, where: str = "true") -> dict[int, WatchList]:
    sql = f"SELECT generation, argMax(list, revision) FROM watch_lists WHERE {where} GROUP BY 1"
    return {row[0]: msgspec.json.decode(row[1], type=WatchList) for row in project.rows(sql)}
