"""Takes withdrawn imports, and the paths of early ones, out of the receipts and dead letters."""

from collections.abc import Collection, Iterator, Mapping

from streams.store.clickhouse import Database, in_parameters
from streams.store.sweeping import remove_old_parts

_RENAMED = "transform(run, {old:Array(String)}, {new:Array(String)}, run)"
_IS_OLD = "run IN {old:Array(String)}"


def count_leftovers(project: Database, withdrawn: Collection[str]) -> tuple[int, int]:
    """Counts the imports on record that are withdrawn, and the others that are early ones."""
    runs = {run for (run,) in project.rows("SELECT DISTINCT run FROM imported_pages")}
    early = [run for run in runs.difference(withdrawn) if "." not in run]
    return len(runs.intersection(withdrawn)), len(early)


def copy_receipts(project: Database, renamed: Mapping[str, str]) -> None:
    """The copies have the run's new id, and the file's name without its folders."""
    for old, new in _in_parameters(renamed):
        project.run(
            f"INSERT INTO imported_pages SELECT {_name_in('file')}, {_RENAMED}, partition, offset, "
            f"source, arrived_at, documents FROM imported_pages WHERE {_IS_OLD}",
            old=old,
            new=new,
        )


def rename_letters(database: Database, renamed: Mapping[str, str]) -> None:
    for old, new in _in_parameters(renamed):
        database.run(
            f"ALTER TABLE rejections UPDATE origin = {_name_in('origin')}, run = {_RENAMED} "
            f"WHERE {_IS_OLD} SETTINGS mutations_sync = 2",
            old=old,
            new=new,
        )


def forget(project: Database, runs: Collection[str]) -> None:
    # The replaced parts are removed at once, so the new ones must be on disk.
    project.run("ALTER TABLE imported_pages MODIFY SETTING min_rows_to_fsync_after_merge = 1")
    for old in in_parameters(runs):
        project.run(
            f"ALTER TABLE imported_pages DELETE WHERE {_IS_OLD} SETTINGS mutations_sync = 2",
            old=old,
        )
    remove_old_parts(project, ["imported_pages"])


def _name_in(path: str) -> str:
    return f"splitByChar('/', {path})[-1]"


def _in_parameters(renamed: Mapping[str, str]) -> Iterator[tuple[list[str], list[str]]]:
    old_of = {new: old for old, new in renamed.items()}
    for new in in_parameters(old_of):  # the longer
        yield [old_of[run] for run in new], new
