"""`erase --leftovers`, and the replay that clears withdrawn imports."""

import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from moodtide.actions.erasing.leftovers import Leftovers
from producers.importing.names import digests_in, new_run
from producers.kafka.publisher import publish
from producers.sources.parsing import parse
from schemas.messages.pages import ImportedPage
from schemas.messages.topics import Topics
from tests.moodtide.actions.erasing.disk import holders
from tests.moodtide.actions.erasing.test_steps import KILLED_AFTER, log_of, posts_of, services
from tests.support.commands import Moodtide, eventually, write_rows
from tests.support.invented import START, post
from tests.support.samples import BEIJING
from tests.upgrade.test_stored_projects import (
    archive_of,
    assert_same_answers,
    record_of,
    restore_model,
)

PHONE, FOLDER, WRONG = "13800138000", "客户名单", "zqxwrong"


def early_page(run="0123456789abcdef" * 2, name="survey.jsonl"):
    """As the first release logged it."""
    rows = [
        {"时间": "2025-03-02 09:00", "data": {"text": "今天很开心", "tel": PHONE}, "tel": PHONE},
        {"时间": "2025-03-02 09:01", "data": {"text": "很难过"}, "author": {"tel": PHONE}},
        {"时间": "某天", "data": {"text": "没有日期"}, "tel": PHONE},
        {"时间": "2025-03-02 09:02", "data": {"text": [PHONE]}},
        PHONE,
    ]
    lines = [*map(json.dumps, rows), f'{{"tel": "{PHONE}', ""]
    return ImportedPage(
        source="survey",
        file=f"{FOLDER}/{name}",
        run=run,
        columns={"posted_at": "时间", "text": "data.text"},
        lines=list(range(1, 7)),
        body="\n".join(lines).encode(),
    )


def wrong_file(folder):
    rows = [post(START, f"错的 {WRONG}"), {"posted_at": WRONG, "text": "错位的一行"}]
    return write_rows(folder / "wrong.jsonl", rows)


def warnings_of(moodtide):
    return " ".join(moodtide.rows("status")[0]["warnings"])


def letters_of(moodtide):
    return {(one["reason"], one["letters"]) for one in moodtide.rows("status")[0]["dead_letters"]}


def test_an_early_page_gives_the_same_documents_and_dead_letters_once_it_is_trimmed():
    page, leftovers = early_page(), Leftovers(trims_early=True)
    left, lost = leftovers.page(page)

    assert PHONE.encode() not in left.body
    assert (left.file, digests_in(left.run)) == ("survey.jsonl", digests_in(new_run(page.file)))
    before, after = parse(page, BEIJING), parse(left, BEIJING)
    assert after.documents == before.documents != []
    assert [(one.item, one.reason) for one in after.rejections] == [
        (one.item, one.reason) for one in before.rejections
    ]
    assert lost == ["line 5"]  # which the first release quoted in its dead letter
    assert leftovers.page(left) == (left, [])
    assert Leftovers().page(page) == (page, [])


def test_a_withdrawn_run_keeps_its_id_and_only_a_spent_one_is_emptied():
    page = early_page()
    left, _ = Leftovers(trims_early=True, withdrawn={page.run}).page(page)
    assert (left.run, len(parse(left, BEIJING).documents)) == (page.run, 2)
    left, _ = Leftovers({page.run}, trims_early=True).page(page)
    assert (left.run, left.file, left.body) == (page.run, "survey.jsonl", b"")


@pytest.mark.long
def test_a_withdrawn_import_can_come_back_until_a_replay_removes_it(tmp_path):
    moodtide = Moodtide(tmp_path / "project")
    moodtide.configure("")
    state, wrong = moodtide.folder / ".moodtide", wrong_file(tmp_path)
    with services(moodtide):
        moodtide("import", wrong, write_rows(tmp_path / "right.jsonl", [post(START + 1, "对的")]))
        both = posts_of(moodtide)
        assert "erase --leftovers" in moodtide("import", "--undo", wrong).stderr
        assert "1 withdrawn import" in warnings_of(moodtide)
        assert "--yes" in moodtide.inline("erase", "--leftovers", status=1).stderr
        moodtide("replay", "--undo")
        assert posts_of(moodtide) == both
        moodtide("replay", "--undo")

        assert "No difference." in moodtide("replay").stdout

        assert holders(state, WRONG) == []
        assert warnings_of(moodtide) == ""
        assert [row["text"] for row in posts_of(moodtide).values()] == ["对的"]
        moodtide("import", wrong)
        assert posts_of(moodtide) == both


STEPS = [
    "moodtide.actions.erasing.imports:drop_all_but",
    "streams.store.erased_imports:copy_receipts",
    "moodtide.runtime.local.edits:Edits.leave",
    "streams.store.erased_imports:rename_letters",
]


@pytest.mark.long
@pytest.mark.timeout(600)
def test_leftovers_leave_an_upgraded_project_though_each_step_is_killed(tmp_path, monkeypatch):
    record, moodtide = record_of("12f1a61"), Moodtide(tmp_path / "project")
    with archive_of("12f1a61") as tar:
        tar.extractall(moodtide.folder, filter="data")
    state, asked = moodtide.folder / ".moodtide", ("erase", "--leftovers", "--yes")
    monkeypatch.chdir(moodtide.folder)
    with services(moodtide) as settings:
        restore_model(moodtide.folder, settings.clickhouse, record)
        wrong = replace(early_page("f" * 32, "wrong.jsonl"), body=wrong_file(tmp_path).read_bytes())
        pages = [early_page(), replace(wrong, columns={})]
        publish(settings.kafka, [(Topics(settings.kafka).pages, 0, page) for page in pages])
        moodtide("import", "--undo", f"{FOLDER}/wrong.jsonl")
        assert "1 withdrawn import, and the path and unused columns of 2" in warnings_of(moodtide)
        before = posts_of(moodtide), letters_of(moodtide)
        for text in PHONE, FOLDER, WRONG:
            assert holders(state, text)

        for step in STEPS:
            command = [sys.executable, "-c", KILLED_AFTER, step, "-C", moodtide.folder, *asked]
            assert subprocess.run(command).returncode == -9
        moodtide(*asked)

        assert holders(state, PHONE, FOLDER, WRONG) == []
        assert "leftovers" not in warnings_of(moodtide)
        assert (posts_of(moodtide), letters_of(moodtide)) == before
        undone = moodtide("import", "--undo", FOLDER)
        assert "leaves out 1 import of survey.jsonl" in undone.stderr
        assert "stored text" not in undone.stderr
        assert_same_answers(moodtide, record)


@pytest.mark.long
def test_leftovers_leave_a_users_own_kafka(new_cluster):
    moodtide = new_cluster()
    moodtide.inline("migrate")
    topics = Topics(moodtide.kafka)
    publish(moodtide.kafka, [(topics.pages, 0, early_page())])
    moodtide.start("worker", "--quiet")
    moodtide.inline("import", wrong := wrong_file(moodtide.folder))
    moodtide("import", "--undo", wrong)
    before = eventually(lambda: posts_of(moodtide)), letters_of(moodtide)

    done = moodtide.inline("erase", "--leftovers", "--yes")

    assert "Still pending: Kafka no longer serves" in done.stderr
    logged = b"".join(one.value for topic in topics for one in log_of(moodtide.kafka, topic))
    assert not [text for text in (PHONE, FOLDER, WRONG) if text.encode() in logged]
    assert (posts_of(moodtide), letters_of(moodtide), warnings_of(moodtide)) == (*before, "")
    replayed = moodtide("replay")
    assert "No difference." in replayed.stdout
    assert "stored text" not in replayed.stderr
