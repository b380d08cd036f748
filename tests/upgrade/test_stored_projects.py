"""A project that an earlier release stored must open, answer, grow and replay."""

import json
import tarfile

import pytest

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from tests.support.commands import Moodtide
from tests.support.loopback import serving
from tests.upgrade import story

each_project = pytest.mark.parametrize(
    "archive", sorted(story.PROJECTS.glob("*.tar.xz")), ids=lambda path: path.name
)


def record_of(archive):
    with tarfile.open(archive) as tar:
        return json.load(tar.extractfile("frozen.json"))


def narrowed(rows, like):
    """A later release may add keys."""
    return [{key: row[key] for key in like[0]} for row in rows]


def test_a_project_is_frozen():
    assert list(story.PROJECTS.glob("*.tar.xz"))


@each_project
def test_no_migration_has_changed_since_it_was_applied(archive):
    """A stored project never sees an edit. Add a file; or, before a release, freeze again."""
    assert record_of(archive)["migrations"].items() <= story.migration_digests().items()


@each_project
def test_it_opens_answers_takes_a_page_and_replays(archive, tmp_path):
    record, moodtide = record_of(archive), Moodtide(tmp_path / "舆情 监测")
    with tarfile.open(archive) as tar:
        tar.extractall(moodtide.folder, filter="data")

    def posts():
        return {row["id"]: row for row in moodtide.rows("posts", "--limit", 100)}

    with serving(story.site_with(article=2)) as site:
        moodtide.configure(record["settings"].replace("SITE", site.url))
        with connected(ProjectFolder.open(moodtide.folder), kafka=True, clickhouse=True):
            assert narrowed(posts().values(), record["posts"]) == record["posts"]
            trend = moodtide.rows("trend", "--watch", "图书馆")
            assert narrowed(trend, record["trend"]) == record["trend"]

            assert "no longer match" not in moodtide("run", "--until-idle").stderr
            moodtide("replay")
            replayed = posts()
            (status,) = moodtide.rows("status")

    # Scores may move with the cleaning. The documents and what was done to them may not.
    before = {row["id"]: row for row in record["posts"]}
    assert replayed.keys() == before.keys() | {f"{site.url}/article/2"}
    assert record["erased"] not in replayed
    for key in ("posted_at", "text", "likes"):
        assert [replayed[id_][key] for id_ in before] == [row[key] for row in before.values()]
    assert (status["generation"], status["previous"]) == (2, 1)
    assert status["warnings"] == ["Shut out by `moodtide erase`: 1 erased id."]
    assert [dead["letters"] for dead in status["dead_letters"]] == [1]
    # The frontier has carried the count on: a list and an article, twice.
    assert {s["name"]: s["pages"] for s in status["crawl"]["sources"]}["daily"] == 4
