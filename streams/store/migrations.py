"""Applies the numbered SQL files of `schemas/migrations`, and keeps a ledger in each database.

Every statement can be run twice, so a migration that was cut off, or that two processes run at
once, needs no repair.
"""

from functools import partial
from importlib.resources import files
from string import Template
from typing import Literal

from schemas.errors import ServiceError
from streams.store.clickhouse import Database

Scope = Literal["project", "generation"]

_LEDGER = """
    CREATE TABLE IF NOT EXISTS ${database}.migrations (
        name String, applied_at DateTime('UTC') DEFAULT now()
    ) ENGINE = ReplacingMergeTree ORDER BY name
    SETTINGS fsync_after_insert = 1, fsync_part_directory = 1
"""


def has_table(database: Database, table: str) -> bool:
    """False too where the database itself is missing."""
    return bool(
        database.server.database("system").value(
            "SELECT count() FROM tables WHERE database = {database:String} AND name = {t:String}",
            database=database.name,
            t=table,
        )
    )


def count_migrations(scope: Scope) -> int:
    return len(list(files("schemas").joinpath("migrations", scope).iterdir()))


def migrate(database: Database, scope: Scope, project: str) -> list[str]:
    """Creates the database if need be. Returns the names of the migrations that it applied."""
    folder = files("schemas").joinpath("migrations", scope)
    known = {file.name.removesuffix(".sql"): file for file in folder.iterdir()}
    run = partial(_run_script, database, project)
    if not has_table(database, "migrations"):
        run("CREATE DATABASE IF NOT EXISTS ${database}")
        run(_LEDGER)
    applied = {name for (name,) in database.rows("SELECT name FROM migrations")}
    if unknown := applied - known.keys():
        raise ServiceError(
            f"A newer Moodtide has upgraded the database {database.name} (migration "
            f"{min(unknown)}). Install that release or a later one."
        )
    pending = sorted(known.keys() - applied)
    for name in pending:
        run(known[name].read_text("utf-8"))
    if pending and scope == "generation":
        run((files("schemas") / "generation_views.sql").read_text("utf-8"))
    database.insert("migrations", ["name"], [[name] for name in pending])
    return pending


def define_dashboard_views(project: Database) -> None:
    """They hold no data, so each release replaces them. The stable views must be there."""
    _run_script(
        project, project.name, (files("schemas") / "dashboard_views.sql").read_text("utf-8")
    )


def _run_script(database: Database, project: str, script: str) -> None:
    if "${shares}" in script:  # the estimator, which several views share
        script = script.replace("${shares}", (files("schemas") / "shares.sql").read_text("utf-8"))
    sql = Template(script).substitute(database=database.name, project=project)
    for statement in filter(str.strip, sql.split(";\n")):
        database.server.database("system").run(statement)
