"""A project that an earlier release wrote can be backed up, and can lose its ClickHouse."""

import shutil

import pytest

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from streams.store.generations import Catalogue
from tests.support.commands import Moodtide
from tests.upgrade import story
from tests.upgrade.test_stored_projects import (
    archive_of,
    assert_same_answers,
    each_release,
    record_of,
    restore_model,
)


@pytest.mark.long
@each_release
def test_it_is_restored_and_then_rebuilt_from_its_log(release, tmp_path):
    record, old, new = record_of(release), Moodtide(tmp_path / "old"), Moodtide(tmp_path / "new")
    with archive_of(release) as tar:
        tar.extractall(old.folder, filter="data")
    with connected(ProjectFolder.open(old.folder), clickhouse=True) as settings:
        restore_model(old.folder, settings.clickhouse, record)
        salt = Catalogue(settings.clickhouse).salt()
    old.inline("backup", tmp_path / "backup.zip")
    new.inline("restore", tmp_path / "backup.zip")

    project = ProjectFolder.open(new.folder)
    with connected(project, kafka=True):
        with connected(project, clickhouse=True) as settings:
            assert_same_answers(new, record)
            with story.site_with(articles=2) as site:
                new("run", "--until-idle")
            assert [path for path in site.paths if "article" in path] == ["/article/2"]
            catalogue = Catalogue(settings.clickhouse)
            catalogue.drop(catalogue.live())  # a restored generation has no links to remove
        shutil.rmtree(project.state_folder / "clickhouse")
        with connected(project, clickhouse=True) as settings:
            new("replay")
            assert_same_answers(new, record)
            assert Catalogue(settings.clickhouse).salt() == salt
            assert record["erased"] not in {row["id"] for row in new.rows("posts", "--limit", 2000)}
