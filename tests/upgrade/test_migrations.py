import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest

from schemas.errors import ServiceError
from schemas.settings.project import Settings
from streams.store import migrations
from streams.store.clickhouse import Database
from streams.store.generations import Catalogue
from streams.store.migrations import migrate
from tests.support.commands import Moodtide

FOLDER = files("schemas").joinpath("migrations")


class CutOffError(Exception):
    pass


def names_of(scope):
    return sorted(file.name.removesuffix(".sql") for file in FOLDER.joinpath(scope).iterdir())


def definitions(database):
    rows = database.rows(
        "SELECT create_table_query FROM system.tables WHERE database = currentDatabase() "
        "ORDER BY name"
    )
    return [sql.replace(database.name, "") for (sql,) in rows]


def ledger(database):
    return [name for (name,) in database.rows("SELECT name FROM migrations FINAL ORDER BY name")]


@pytest.fixture
def catalogue(clickhouse):
    catalogue = Catalogue(clickhouse)
    assert catalogue.migrate() == names_of("project")
    return catalogue


@pytest.fixture
def fresh(catalogue):
    return lambda suffix: catalogue.database.server.database(f"{catalogue.database.name}_{suffix}")


@pytest.mark.parametrize("scope", ["project", "generation"])
def test_migrations_are_numbered_without_gaps(scope):
    numbers = [re.fullmatch(r"(\d{4})_[a-z_]+", name)[1] for name in names_of(scope)]
    assert numbers == [f"{number:04}" for number in range(1, len(numbers) + 1)]


@pytest.mark.parametrize("scope", ["project", "generation"])
@pytest.mark.long
def test_a_migration_resumes_wherever_it_was_cut_off(catalogue, fresh, scope, monkeypatch):
    project, whole, cut = catalogue.database.name, fresh("whole"), fresh("cut")
    migrate(whole, scope, project)
    run, seen = Database.run, set()

    def run_and_die_if_new(database, sql):
        run(database, sql)
        if sql not in seen:
            seen.add(sql)
            raise CutOffError

    monkeypatch.setattr(Database, "run", run_and_die_if_new)
    cuts = 0
    while True:
        try:
            migrate(cut, scope, project)
            break
        except CutOffError:
            cuts += 1
    assert cuts > len(definitions(whole))
    assert (definitions(cut), ledger(cut)) == (definitions(whole), names_of(scope))
    assert migrate(cut, scope, project) == []


def test_several_processes_may_migrate_at_once(catalogue, fresh):
    project, alone, shared = catalogue.database.name, fresh("alone"), fresh("shared")
    migrate(alone, "generation", project)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: migrate(shared, "generation", project), range(4)))
    assert (definitions(shared), ledger(shared)) == (definitions(alone), names_of("generation"))


def test_an_upgrade_applies_only_what_is_new_and_keeps_the_rows(catalogue, tmp_path, monkeypatch):
    salt = catalogue.salt()
    shutil.copytree(FOLDER, tmp_path / "migrations")
    (tmp_path / "migrations/project/9000_note.sql").write_text(
        "ALTER TABLE ${database}.author_salt ADD COLUMN IF NOT EXISTS note String DEFAULT 'new';\n"
    )
    with monkeypatch.context() as newer_release:
        newer_release.setattr(migrations, "files", lambda _: tmp_path)
        assert catalogue.migrate() == ["9000_note"]
    assert catalogue.database.rows("SELECT salt, note FROM author_salt") == [(salt.hex(), "new")]
    with pytest.raises(ServiceError, match=r"A newer Moodtide .*9000_note"):
        catalogue.migrate()


@pytest.mark.parametrize(("scope", "command"), [("project", "migrate"), ("generation", "trend")])
def test_a_command_refuses_a_database_of_a_newer_release(
    catalogue, cluster_env, tmp_path, scope, command
):
    generation = catalogue.create(1, Settings().analysis, "model", "log")
    catalogue.switch(None, generation)
    database = catalogue.database if scope == "project" else generation.database
    database.insert("migrations", ["name"], [["9000_later"]])
    assert Moodtide(tmp_path, cluster_env).inline(command, status=1).stderr == (
        f"Error: A newer Moodtide has upgraded the database {database.name} (migration "
        "9000_later). Install that release or a later one.\n"
    )
