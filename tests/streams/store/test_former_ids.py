"""An export that was imported before its platform was known, and again since, counts once."""

import pytest

from moodtide.actions.importing.former_ids import learn
from producers.importing.files import ImportFile
from producers.importing.plans import Choices
from producers.sources.redaction.rows import redact_rows
from streams.store.erasures import Erasures, record_erasure
from streams.store.former_ids import FormerIds, former_ids_of
from tests.support.bench import Bench
from tests.support.media_crawler import AWEME, FETCHED, SECRET, TABLES, write_export
from tests.support.samples import BEIJING

# The first release could not read Bilibili's updates.
OLD = {name: rows for name, rows in TABLES.items() if name != "bilibili_up_dynamic"}
OLD["zhihu_content"] = OLD["zhihu_content"][:1]  # nor tell these two apart


def old_pages(folder, tables, monkeypatch, **choices):
    with monkeypatch.context() as before:
        before.setattr("producers.importing.plans.translation_of", lambda *_: None)
        files = [
            ImportFile(path, choices=Choices(**choices)) for path in write_export(folder, tables)
        ]
        return [page for file in files for page in file.pages()]


def new_pages(bench, folder, tables, form="jsonl"):
    """As `import` sends them, with the comments first."""
    files = [ImportFile(path) for path in reversed(write_export(folder, tables, form))]
    former = FormerIds(bench.catalogue.database, bench.database)
    learn(former, files, lambda step: step())
    erased = Erasures(bench.catalogue.database).current()
    return [
        redact_rows(former.rename(page), erased, BEIJING)[0]
        for file in files
        for page in file.pages()
    ]


def edited(tables):
    def edit(row):
        texts = {name: "改过了" for name in ("content",) if name in row and "comment_id" in row}
        link = {name: row[name].replace(SECRET, "other") for name in ("note_url",) if name in row}
        return row | texts | link | {"last_modify_ts": (FETCHED + 60) * 1000}

    return {name: list(map(edit, rows)) for name, rows in tables.items()}


def stored(bench):
    return bench.select(
        "SELECT id, platform, parent_id, root_id, kind, text, url FROM documents ORDER BY id"
    )


@pytest.fixture(scope="module")
def shared_bench(shared_clickhouse):
    return Bench(shared_clickhouse)


@pytest.fixture
def bench(shared_bench):
    for table in ("copies", "stated_times"):
        shared_bench.database.run(f"TRUNCATE TABLE {table}")
    for table in ("former_ids", "erased_ids"):
        shared_bench.catalogue.database.run(f"TRUNCATE TABLE {table}")
    return shared_bench


@pytest.mark.parametrize("prefix", ["xhs", "douyin", pytest.param("", marks=pytest.mark.long)])
def test_documents_keep_their_ids_through_edits_and_a_replay(bench, tmp_path, monkeypatch, prefix):
    tables = {name: rows for name, rows in OLD.items() if name.startswith(prefix)}
    bench.write(*(log := old_pages(tmp_path, tables, monkeypatch)))
    ids = [row[0] for row in stored(bench)]
    assert len(ids) == sum(map(len, tables.values()))
    for version in (edited(tables), tables):
        bench.write(*(pages := new_pages(bench, tmp_path, version)))
        log += pages
        assert [row[0] for row in stored(bench)] == ids
    after = stored(bench)
    for _, platform, parent, root, kind, text, url in after:
        assert platform
        assert {parent, root} <= {"", *ids}
        assert (kind, text == "改过了", SECRET in url) == ("personal", bool(root), False)
    bench.database.run("TRUNCATE TABLE copies")
    bench.write(*reversed(log))
    assert stored(bench) == after


@pytest.mark.parametrize("choices", [{}, {"columns": {"text": "desc"}}])
def test_erased_documents_stay_erased(bench, tmp_path, monkeypatch, choices):
    tables = {name: OLD[name] for name in ("xhs_note", "bilibili_video")}
    bench.write(*old_pages(tmp_path, tables, monkeypatch, **choices))
    record_erasure(bench.catalogue.database, [row[0] for row in stored(bench)], None)
    bench.database.run("TRUNCATE TABLE copies")  # nothing is left of them but their ids
    for version in (tables, edited(tables)):
        assert [page.body.strip() for page in new_pages(bench, tmp_path, version)] == [b"", b""]


def test_a_database_holds_the_posts_that_a_file_did(bench, tmp_path, monkeypatch):
    tables = {"douyin_aweme": OLD["douyin_aweme"]}
    bench.write(*old_pages(tmp_path, tables, monkeypatch))
    ((id_, *_),) = stored(bench)
    bench.write(*new_pages(bench, tmp_path, tables, "db"))
    assert [row[:2] for row in stored(bench)] == [(id_, "douyin")]
    name = f"douyin:post:{AWEME}"  # by which `erase` finds it too
    assert former_ids_of(bench.catalogue.database, [name]) == {name: id_}


def test_a_comment_finds_a_stored_post_by_its_link(bench, tmp_path, monkeypatch):
    bench.write(
        *old_pages(tmp_path, {name: OLD[name] for name in ("xhs_note", "tieba_note")}, monkeypatch)
    )
    posts = {row[0] for row in stored(bench)}
    bench.write(
        *new_pages(
            bench, tmp_path, {name: OLD[name] for name in ("xhs_note_comment", "tieba_comment")}
        )
    )
    assert {row[3] for row in stored(bench)} == {"", *posts}


def test_an_edited_comment_is_one_document(bench, tmp_path):
    tables = {"bilibili_video_comment": OLD["bilibili_video_comment"][:1]}
    bench.write(*new_pages(bench, tmp_path, edited(tables)), *new_pages(bench, tmp_path, tables))
    assert [(row[0], row[5]) for row in stored(bench)] == [("bilibili:comment:200000001", "改过了")]
