"""The generations of a project, the pointer to the live one, and the stable views behind it."""

import secrets
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version

import msgspec

from schemas.errors import ServiceError
from schemas.messages.topics import Subscriptions
from schemas.settings.project import AnalysisSettings, ClickHouseSettings, KafkaSettings
from schemas.settings.watches import Watch
from streams.store.clickhouse import ClickHouse, Database
from streams.store.migrations import count_migrations, has_table, migrate
from streams.store.watch_lists import (
    Entry,
    WatchList,
    read_watch_list,
    read_watch_lists,
    write_watch_list,
)

STABLE_VIEWS = (
    *("documents", "series", "turns"),
    *("hot_words", "hot_hashtags", "stories", "events", "event_documents"),
    *("dead_letters", "estimator"),
)
_COLUMNS = ("number", "token", "recipe", "model", "release", "log_id", "withdrawn")


@dataclass(frozen=True)
class Generation:
    number: int
    token: str
    analysis: AnalysisSettings  # frozen, but for the watches, which are those of `watch_list`
    model: str
    release: str
    log_id: str
    database: Database
    withdrawn: frozenset[str]  # the runs of imports whose pages it passes over
    watch_list: WatchList

    def with_watches(self, watch_list: WatchList) -> "Generation":
        analysis = msgspec.structs.replace(self.analysis, watches=watch_list.watches)
        return replace(self, analysis=analysis, watch_list=watch_list)

    def current(self) -> "Generation":
        """Returns itself unless its watches have changed since it was read."""
        later = read_watch_list(self.project, self.number, after=self.watch_list.revision)
        return self.with_watches(later) if later else self

    @property
    def project(self) -> Database:
        """The database of what outlives generations."""
        return self.database.server.database(self.database.name.removesuffix(f"_g{self.number}"))

    def change_watches(
        self, changes: Callable[[WatchList], Mapping[str, Watch | None]], owner: str
    ) -> "Generation":
        """Stores the `changes` to the latest list. If another process is first, it asks again."""
        generation = self.current()
        while wanted := changes(generation.watch_list):
            mine = generation.watch_list.next(wanted, owner)
            write_watch_list(self.project, self.number, mine)
            if (generation := generation.current()).watch_list == mine:
                break
        return generation

    def take_changes(self, other: "Generation") -> None:
        """Repeats each change that the watches of `other` have had since it was read."""
        for entry in other.current().watch_list.entries:
            if entry not in other.watch_list.entries:
                self.change_watches(partial(_setting, entry), entry.owner)

    def subscriptions(self, kafka: KafkaSettings) -> Subscriptions:
        return Subscriptions(kafka, f"g{self.number}-{self.token}")

    def check_log(self, log_id: str) -> None:
        """Refuses another log, in which the stored offsets and row versions would mean nothing."""
        if log_id != self.log_id:
            raise ServiceError(
                "Kafka's log of pages is not the one that the stored results came from. "
                "If the addresses are right, `moodtide replay` carries them over to it."
            )


def _setting(entry: Entry, _stored: WatchList) -> dict[str, Watch | None]:
    return {entry.name: entry.watch}


@dataclass(frozen=True)
class Pointer:
    switch: int
    live: int
    previous: int  # 0 for none


class Catalogue:
    """The project's own database."""

    def __init__(self, settings: ClickHouseSettings) -> None:
        self.database = ClickHouse(settings).database(settings.database)

    def database_of(self, number: int) -> Database:
        return self.database.server.database(f"{self.database.name}_g{number}")

    def exists(self) -> bool:
        return has_table(self.database, "switches")

    def migrate(self, generation: Generation | None = None) -> list[str]:
        if generation:
            if not generation.watch_list.revision:  # an earlier release kept them only frozen
                write_watch_list(self.database, generation.number, generation.watch_list.next())
            return migrate(generation.database, "generation", self.database.name)
        return migrate(self.database, "project", self.database.name)

    def salt(self, known: str = "") -> bytes:
        """Where none is stored yet, stores the one `known`, or else a new one."""
        if not self.database.value("SELECT count() FROM author_salt"):
            salt = known or secrets.token_hex(32)
            self.database.insert("author_salt", ["salt"], [[salt]], once="salt")
        return bytes.fromhex(self.database.value("SELECT min(salt) FROM author_salt"))

    def pointer(self) -> Pointer | None:
        rows = self.database.rows(
            "SELECT number, live, previous FROM switches ORDER BY number DESC LIMIT 1"
        )
        return Pointer(*rows[0]) if rows else None

    def live(self) -> Generation:
        pointer = self.pointer()
        assert pointer, "there is no generation yet"
        return self.all_made()[pointer.live]

    def all_made(self) -> dict[int, Generation]:
        """Returns the generations by number, dropped ones too: a number is never used again."""
        rows = self.database.rows(f"SELECT {', '.join(_COLUMNS)} FROM generations ORDER BY number")
        lists = read_watch_lists(self.database)
        made = {}
        for number, token, recipe, model, release, log_id, withdrawn in rows:
            analysis = msgspec.json.decode(recipe, type=AnalysisSettings)
            database = self.database_of(number)
            watches = lists.get(number) or WatchList.first(analysis.watches)
            made[number] = Generation(
                number,
                token,
                analysis,
                model,
                release,
                log_id,
                database,
                frozenset(withdrawn),
                watches,
            ).with_watches(watches)
        return made

    def kept(self) -> dict[int, Generation]:
        """Returns the generations whose database is there, by number."""
        present = {name for (name,) in self.database.rows("SELECT name FROM system.databases")}
        return {n: made for n, made in self.all_made().items() if made.database.name in present}

    def create(
        self,
        number: int,
        analysis: AnalysisSettings,
        model: str,
        log_id: str,
        withdrawn: Collection[str] = (),
        owners: Mapping[Watch, str] | None = None,
    ) -> Generation:
        """If another process has just made this number, returns that one."""
        frozen = msgspec.json.encode(analysis).decode()
        token, release = secrets.token_hex(3), version("moodtide")
        row = [number, token, frozen, model, release, log_id, sorted(withdrawn)]
        self.database.insert("generations", _COLUMNS, [row], once=f"generation {number}")
        generation = self.all_made()[number]
        first = WatchList.first(generation.analysis.watches, owners)
        write_watch_list(self.database, number, first.next())
        self.migrate(generation := generation.current())
        return generation

    def switch(self, since: Pointer | None, generation: Generation) -> None:
        """Makes `generation` the live one, provided that the pointer has not moved `since`."""
        number, previous = (since.switch + 1, since.live) if since else (1, 0)
        self._point(Pointer(number, generation.number, previous))
        if self.point_views().live != generation.number:
            raise ServiceError("Another command switched generations meanwhile. Run this again.")

    def count_switches_from(self, number: int) -> None:
        """Makes the next switch outrank those that ClickHouse has lost and the log remembers."""
        if (pointer := self.pointer()) and pointer.switch < number:
            self._point(Pointer(number, pointer.live, pointer.previous))

    def _point(self, pointer: Pointer) -> None:
        self.database.insert(
            "switches",
            ["number", "live", "previous"],
            [[pointer.switch, pointer.live, pointer.previous]],
            once=f"switch {pointer.switch}",
        )

    def point_views(self) -> Pointer:
        """Brings the stable views into line with the pointer, as after a switch that was cut off.

        Each view is replaced in one step, and the one named `generation` last. A view keeps the
        columns that it was made with, so a new migration replaces them too.
        """
        while True:
            pointer = self.pointer()
            assert pointer, "there is no generation to point to"
            number, migrations = pointer.live, count_migrations("generation")
            if has_table(self.database, "generation") and [(number, migrations)] == list(
                map(tuple, self.database.rows("SELECT * FROM generation"))
            ):
                return pointer
            self.migrate(generation := self.all_made()[number])
            live = generation.database.name
            for view in STABLE_VIEWS:
                self.database.run(
                    f"CREATE OR REPLACE VIEW {view} AS "
                    f"SELECT * EXCEPT (folded, whole, article) FROM {live}.{view}"
                )
            self.database.run(
                f"CREATE OR REPLACE VIEW events_near AS SELECT * FROM {live}.events_near"
                "(since = {since:Int64}, until = {until:Int64})"
            )
            self.database.run(
                "CREATE OR REPLACE VIEW generation AS "
                f"SELECT {number} AS number, {migrations} AS migrations"
            )

    def drop(self, generation: Generation) -> None:
        """By default ClickHouse refuses to drop a table of over 50 GB."""
        self.database.run(
            f"DROP DATABASE IF EXISTS {generation.database.name} SYNC "
            "SETTINGS max_table_size_to_drop = 0"
        )

    def bytes_on_disk(self) -> int:
        names = [self.database.name, *(made.database.name for made in self.all_made().values())]
        return int(
            self.database.value(
                "SELECT sum(bytes_on_disk) FROM system.parts "
                "WHERE active AND database IN {names:Array(String)}",
                names=names,
            )
        )
