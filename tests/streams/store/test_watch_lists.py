from schemas.settings.watches import Watch
from streams.store.watch_lists import WatchFile, WatchList
from tests.support.bench import Bench

TEA, RICE = Watch(name="tea", any=("茶",)), Watch(name="rice", any=("米",))
GREEN_TEA = Watch(name="tea", any=("绿茶",))
SERVERS = WatchList.first([]).next({"tea": TEA, "rice": RICE}, "server")


def test_only_a_new_definition_gets_a_new_number_and_needs_filling():
    after = WatchList.first([RICE, TEA]).next({"rice": RICE, "tea": GREEN_TEA}).next({"rice": None})
    assert [(one.name, one.number, one.watch, one.late) for one in after.entries] == [
        ("rice", 4, None, True),
        ("tea", 3, GREEN_TEA, True),
    ]


def test_a_file_changes_and_removes_its_own_watches():
    changes = {"tea": GREEN_TEA, "rice": None}
    assert WatchFile("server", (GREEN_TEA,), False).changes(SERVERS) == changes
    assert WatchFile("moved", (GREEN_TEA,), True).changes(SERVERS) == changes
    assert WatchFile("server", (TEA, RICE), False).changes(SERVERS) == {}


def test_another_file_undoes_nothing_unless_it_insists():
    stale = WatchFile("laptop", (GREEN_TEA,), False)
    assert stale.changes(SERVERS) == WatchFile("laptop", (), False).changes(SERVERS, True) == {}
    assert stale.changes(SERVERS, insist=True) == {"tea": GREEN_TEA}
    removed = SERVERS.next({"tea": None}, "laptop")
    assert WatchFile("server", (TEA, RICE), False).changes(removed) == {}


def test_the_watches_of_an_earlier_release_go_to_the_first_file_that_names_them():
    file, released = WatchFile("server", (TEA,), False), WatchList.first([RICE, TEA])
    claimed = released.next(file.changes(released), file.owner)
    assert [(one.owner, one.late) for one in claimed.entries] == [("", False), ("server", False)]
    assert file.changes(claimed) == {}
    assert file.changes(claimed, insist=True) == {"rice": None}


def test_a_replays_generation_takes_the_changes_that_were_made_while_it_was_built(clickhouse):
    bench = Bench(clickhouse, watches=(RICE, TEA))
    old, new = bench.generation, bench.withdraw().generation
    old.change_watches(lambda _: {"rice": None, "tea": GREEN_TEA}, "laptop")
    new.take_changes(old)
    assert new.current().watch_list.owners == {GREEN_TEA: "laptop"}


def test_two_changes_at_once_are_both_kept(clickhouse):
    generation = Bench(clickhouse).generation

    def overtaken(stored):
        if not stored.entries:
            generation.change_watches(lambda _: {"rice": RICE}, "other")
        return {"tea": TEA}

    assert generation.change_watches(overtaken, "mine").analysis.watches == (RICE, TEA)
