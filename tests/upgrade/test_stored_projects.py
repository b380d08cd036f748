"""A project folder that an earlier release wrote must open, answer, grow and replay.

`freeze.py` made each archive by running that release, and recorded the answers that it gave.
"""

import json
import tarfile
from base64 import b64decode
from hashlib import sha256

import pytest

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from streams.emotion.series.totals import MEANS
from streams.store.clickhouse import ClickHouse
from tests import ROOT
from tests.support.commands import Moodtide
from tests.upgrade import story

FROZEN = {path.name.removesuffix(".tar.xz") for path in story.PROJECTS.glob("*.tar.xz")}
NO_CUES = {"居然", "没想到", "想", "九点", "第", "开始"}

# The first is named, so that a missing archive fails the tests instead of skipping them.
each_release = pytest.mark.parametrize("release", sorted({"12f1a61", *FROZEN}))


def archive_of(release):
    return tarfile.open(story.PROJECTS / f"{release}.tar.xz")


def record_of(release):
    with archive_of(release) as tar:
        return json.load(tar.extractfile("frozen.json"))


def narrowed(found, like):
    """A later release may add keys."""
    if isinstance(found, dict) and isinstance(like, dict):
        return {key: narrowed(found[key], like[key]) for key in found if key in like}
    if isinstance(found, list) and isinstance(like, list) and len(found) == len(like):
        return list(map(narrowed, found, like))
    return found


def assert_same_answers(moodtide, record):
    for question, rows in record["answers"].items():
        found = moodtide.rows(*question.split())
        # A standard error now covers the model's error too, and every figure has one.
        for now, then in zip(found, rows, strict=True):
            for key in (key for key in then if key.endswith("_error")):
                assert (now[key] is None) == (now[key.removesuffix("_error")] is None), question
                assert now[key] is None or now[key] >= 0.08, question
                now[key] = then[key]
            # Function words and numbers are cues no longer, and weaker words take their places.
            if cues := then.get("cues"):
                telling = [cue for cue in cues if cue not in NO_CUES and not cue.isdigit()]
                assert now["cues"][: len(telling)] == telling, question
                assert NO_CUES.isdisjoint(now["cues"]), question
                now["cues"] = cues
            # A figure that lies just halfway may round the other way.
            for key in (key for key in then if key in MEANS and "documents" in then):
                assert now[key] == pytest.approx(then[key], abs=1.5e-6), question
                now[key] = then[key]
        assert narrowed(found, rows) == rows, question


def restore_model(folder, clickhouse, record):
    """The archive keeps the model's megabytes only once, in the tables."""
    file = b64decode(ClickHouse(clickhouse).database("moodtide").value("SELECT file FROM models"))
    assert sha256(file).hexdigest() == record["model_sha256"]
    (folder / story.MODEL).write_bytes(file)


@each_release
def test_no_migration_has_changed_since_it_was_applied(release):
    """A stored project never sees an edit, so add a file instead."""
    assert record_of(release)["migrations"].items() <= story.migration_digests(ROOT).items()


@each_release
def test_it_opens_answers_resumes_its_crawl_and_replays(release, tmp_path, builtin):
    record, moodtide = record_of(release), Moodtide(tmp_path / "舆情 监测")
    with archive_of(release) as tar:
        tar.extractall(moodtide.folder, filter="data")

    with connected(ProjectFolder.open(moodtide.folder), kafka=True, clickhouse=True) as settings:
        restore_model(moodtide.folder, settings.clickhouse, record)
        assert_same_answers(moodtide, record)

        with story.site_with(articles=2) as site:
            assert "no longer match" not in moodtide("run", "--until-idle").stderr
        assert [path for path in site.paths if "article" in path] == ["/article/2"]

        # Today's code reads the old log, and must make of it what the release did.
        replayed = moodtide("replay")
        assert "No difference." in replayed.stdout
        assert "stored text" not in replayed.stderr
        assert_same_answers(moodtide, record)
        posts = {row["id"]: row for row in moodtide.rows("posts", "--limit", 2000)}
        (status,) = moodtide.rows("status")

    assert f"{story.URL}/article/2" in posts
    assert record["erased"] not in posts
    assert {row["model"] for row in posts.values()} == {status["model"]} != {builtin.name}
    assert (status["generation"], status["previous"]) == (2, 1)
    assert status["warnings"] == [
        "The log may still hold the path and unused columns of 1 import by an earlier version. "
        "`moodtide erase --leftovers` removes them.",
        "Shut out by `moodtide erase`: 1 erased id.",
    ]
    assert [dead["letters"] for dead in status["dead_letters"]] == [1]
    # The frontier has carried the count on: a list and an article, twice.
    assert {s["name"]: s["pages"] for s in status["crawl"]["sources"]}["daily"] == 4
