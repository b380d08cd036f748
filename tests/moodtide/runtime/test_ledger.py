import shutil
from contextlib import suppress
from threading import Event

import pytest
from msgspec.structs import replace

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from moodtide.runtime.pipeline import Pipeline
from schemas.errors import ServiceError
from schemas.retry import StoppedError
from schemas.settings.project import Settings
from streams.store.erasures import Erasures, erased_so_far, record_erasure, record_texts
from streams.store.generations import Catalogue
from tests.support.commands import Moodtide, write_rows
from tests.support.invented import START, post
from tests.support.names import unique_name


@pytest.fixture
def opened(tmp_path, kafka, clickhouse):
    """Another `database` stands for a ClickHouse that has lost its data."""

    def open_(database=clickhouse.database, stop=None):
        settings = Settings(kafka=kafka, clickhouse=replace(clickhouse, database=database))
        return Pipeline.open(ProjectFolder(tmp_path, settings), stop)

    return open_


def switch(pipeline, withdrawn):
    catalogue, live = pipeline.catalogue, pipeline.catalogue.live()
    number = max(catalogue.all_made()) + 1
    made = catalogue.create(number, live.analysis, live.model, live.log_id, withdrawn)
    catalogue.switch(catalogue.pointer(), made)


@pytest.mark.long
def test_the_lists_and_the_salt_outlive_clickhouse_again_and_again(opened):
    ids = {f"https://news.example/文章/{number}" for number in range(20_000)} | {"123"}
    digests = [*range(2**63 - 5000, 2**63 + 5000), 2**64 - 1]
    with opened() as pipeline:
        pipeline.ready()
        salt = pipeline.catalogue.salt()
        switch(pipeline, {"a", "b"})
        record_erasure(pipeline.catalogue.database, ids, START)
        record_texts(pipeline.catalogue.database, [*digests, digests[0]])

    with suppress(ServiceError), opened(unique_name()) as pipeline:
        assert pipeline.ready().withdrawn == {"a", "b"}
        switch(pipeline, {"a"})  # as `replay --undo` does
        raise ServiceError("No worker is running.")

    with opened(unique_name()) as pipeline:
        assert pipeline.ready().withdrawn == {"a"}
        assert pipeline.catalogue.salt() == salt
        project = pipeline.catalogue.database
        assert {id_ for (id_,) in project.rows("SELECT id FROM erased_ids")} == ids
        assert erased_so_far(project) == (len(ids), START)
        assert list(Erasures(project).current().digests) == digests
        record_erasure(project, ["later"], None)

    with opened() as pipeline:  # an older copy of ClickHouse is put back
        pipeline.ready()
        assert erased_so_far(pipeline.catalogue.database) == (len(ids) + 1, START)
        assert pipeline.withdrawn() == {"a"}
        entries = pipeline.admin.ends(pipeline.bookkeeper.topic)
        pipeline.ready()
        assert pipeline.admin.ends(pipeline.bookkeeper.topic) == entries


def test_a_project_from_before_the_ledger_is_logged_when_it_is_prepared(opened, clickhouse):
    catalogue, stop = Catalogue(clickhouse), Event()
    catalogue.migrate()
    salt = catalogue.salt()
    record_erasure(catalogue.database, ["old"], None)
    with suppress(StoppedError), opened(stop=stop) as pipeline:
        pipeline.ready()
        stop.set()  # so nothing is left to the end of the command
    with opened(unique_name()) as pipeline:
        pipeline.ready()
        assert pipeline.catalogue.salt() == salt
        assert erased_so_far(pipeline.catalogue.database) == (1, 0)


@pytest.mark.long
def test_results_rebuilt_from_the_log_leave_out_what_was_erased_or_withdrawn(tmp_path):
    moodtide = Moodtide(tmp_path)
    posts = [post(START + n, f"今天很开心{n}", author=f"user{n}") for n in range(3)]

    def authors():
        with connected(ProjectFolder.open(tmp_path), clickhouse=True) as settings:
            live = Catalogue(settings.clickhouse).live().database
            return dict(live.rows("SELECT id, author FROM merged WHERE present"))

    def rebuild():
        shutil.rmtree(tmp_path / ".moodtide/clickhouse")
        moodtide("run", "--until-idle")

    with connected(ProjectFolder.open(tmp_path), kafka=True):
        files = (
            write_rows(tmp_path / "a.jsonl", posts[:2]),
            write_rows(tmp_path / "b.jsonl", posts[2:]),
        )
        moodtide("import", *files)
        wanted = authors()
        for command, gone in ((("import", "--undo", files[1]), 2), (("erase", posts[1]["id"]), 1)):
            moodtide(*command)
            rebuild()
            del wanted[posts[gone]["id"]]
            assert authors() == wanted
