"""The commands for results, on one stored project."""

import csv
import io
import json

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from moodtide.cli import main
from schemas.messages.health import CrawlHealth, Gap, NodeHealth, SourceHealth
from schemas.settings.watches import ALL, Watch
from streams.store.health import write_health
from tests.support import plain
from tests.support.bench import Asker, Bench, article, imported
from tests.support.invented import DAY, START, post, story

AWKWARD = "it's \\ {x:String} %s\t[red]"
HOSTILE = "=HYPERLINK(1) \x1b[2J[bold]咖啡\u2028"
SETTINGS = f"""
[[watches]]
name = "phone"
any = ["手机"]
[[watches]]
name = {json.dumps(AWKWARD)}
any = ["咖啡"]
[[watches]]
name = "later"
any = ["地铁"]
"""


@pytest.fixture(scope="module")
def ask(shared_clickhouse, tmp_path_factory):
    watches = (Watch(name="phone", any=("手机",)), Watch(name=AWKWARD, any=("咖啡",)))
    bench = Bench(shared_clickhouse, watches=watches)
    bench.feed(
        imported(story()),
        imported([post(START, HOSTILE, 9999)], AWKWARD),
        article(""),
        words=(ALL, AWKWARD),
    )
    bench.write(*[imported([{"text": "no date"}] * 3, "broken")] * 2)  # imported twice
    source = SourceHealth(
        name="search", state="paused", advice="Renew the cookie.", queued=1, pages=2, failed=3,
        last_page_at=START,
    )  # fmt: skip
    node = NodeHealth(name="node-1", weight=60, share=1, pending=0, completed=2, failed=3)
    gap = Gap(source="search", starts_at=START + DAY, ends_at=START + 2 * DAY, reason="captcha")
    health = CrawlHealth(at=2_000_000_000.5, nodes=[node], sources=[source], gaps=[gap])
    write_health(bench.catalogue.database, [health])
    return Asker(bench, tmp_path_factory.mktemp("asked"), SETTINGS)


@pytest.fixture(scope="module")
def rows(ask):
    return ask.rows


@pytest.mark.parametrize("only", [(), ("--watch", "phone"), ("--kind", "personal")])
def test_the_series_agree_with_a_plain_recomputation(rows, only):
    posts = rows("export", "--from", "2000-01-01", *only)
    for every in ("5m", "1h", "1d"):
        plain.assert_trend_agrees(rows("trend", "--every", every, *only), posts, every)
        plain.assert_turns_agree(rows("turns", "--every", every, *only), posts, every)


def test_json_lines_carry_the_promised_keys(rows):
    promised = {
        "trend": {"time", "documents", "polarity", "polarity_smooth", *plain.EMOTIONS},
        "turns": {"time", "series", "kind", "value", "prominence", "confirmed"},
        "hot": {"word", "score", "tf", "df"},
        "posts": {"id", "posted_at", "title", "text", "url", "likes", "comments", "reposts"},
    }
    for command, keys in promised.items():
        assert keys <= rows(command)[0].keys()
    assert rows("trend")[0]["time"] == "2025-03-01T00:00:00+08:00"


def test_a_range_leaves_out_its_end_and_a_limit_keeps_the_latest(rows):
    day = rows("trend", "--from", "2025-03-02", "--to", "2025年3月3日")
    assert [row["time"][8:13] for row in day] == [f"02T{hour:02}" for hour in range(24)]
    assert rows("trend", "--from", "2025-03-01T16:00Z", "--to", "2025-03-03") == day
    assert rows("trend", "--limit", "2") == rows("trend")[-2:]
    assert len(rows("posts")) == len(rows("hot", "--from", "2025-03-01")) == 20
    assert len(
        rows("posts", "--from", "2025-03-02", "--to", "2025-03-03", "--limit", "999")
    ) == sum(row["documents"] for row in day)


def test_hot_words_end_at_the_newest_document(ask, rows):
    assert rows("hot") == rows("hot", "--from", "2025-03-05") == rows("hot", "--to", "2025-03-06")
    assert "2025-03-05 23:00 to 2025-03-06 00:00" in ask("hot", "--every", "1h").stdout


def test_hot_words_of_a_source_end_at_its_own_newest_document(ask):
    assert "to 2025-03-01 01:00: 1 document" in ask("hot", "--source", AWKWARD).stdout


def test_rising_words_without_a_background_say_so(ask, rows):
    assert "No earlier day" in ask("hot", "--rising", "--to", "2025-03-02").stderr
    assert rows("hot", "--rising", "--to", "2025-03-02") == rows("hot", "--to", "2025-03-02")


def test_an_undated_article_comes_last(rows):
    assert rows("posts", "--limit", "9999")[-1]["posted_at"] is None


def test_text_stays_text(ask, rows):
    only = ("--watch", AWKWARD, "--source", AWKWARD)
    assert [row["text"] for row in rows("posts", *only)] == [HOSTILE.strip()]
    assert [row["documents"] for row in rows("trend", *only)] == [1]
    assert rows("hot", "--watch", AWKWARD)
    (cells,) = csv.DictReader(io.StringIO(ask("posts", *only, "--format", "csv").stdout))
    assert cells["text"].startswith("'=HYPERLINK")
    shown = ask("posts", *only).stdout
    assert "\x1b" not in shown
    assert "[bold]咖啡" in shown


def test_tables_line_up_with_chinese_in_them(ask):
    _title, *lines = ask("hot", "--rising").stdout.splitlines()
    assert len({cell_len(line) for line in lines}) == 1
    assert "▁" in ask("trend").stdout
    assert "▲ peak" in ask("turns").stdout


def test_missing_data_is_shown_beside_the_trend(ask):
    beside = ask("trend").stderr
    assert "Gap in search from 2025-03-02 00:00 to 2025-03-03 00:00: captcha" in beside
    assert "3 dead letters" in beside
    assert "dead letter" not in ask("trend", "--from", "2030-01-01").stderr
    assert "Gap" not in ask("trend", "--from", "2025-03-03").stderr


@pytest.mark.parametrize("command", ["hot", "stories"])
def test_missing_data_is_shown_beside_the_words_of_its_range(ask, command):
    for end in ("2025-03-03", "2025-03-02 9:00:01"):
        assert "Gap in search" in ask(command, "--from", "2025-03-02 9:00", "--to", end).stderr
    assert "Gap" not in ask(command).stderr


def test_status_shows_what_is_stored_and_what_is_wrong(ask, rows):
    shown = ask("status").stdout
    for expected in ("2,502 documents", "Renew the cookie.", "node-1", "captcha", "no date"):
        assert expected in shown
    assert "the watch 'later' is new. Run `moodtide watch apply`" in shown
    (status,) = rows("status")
    assert status["crawl"]["gaps"][0]["starts_at"] == "2025-03-02T00:00:00+08:00"
    assert [(d["source"], d["letters"]) for d in status["dead_letters"]] == [("broken", 3)]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("--watch", "later"), "moodtide watch apply"),
        (("--watch", "fone"), "There is no watch 'fone'. There are: 'all'"),
        (("--source", "fil"), "There is no source 'fil'"),
        (("--from", "03/04/2025"), "--from: '03/04/2025' is not one time"),
        (("--from", "2025-03-02", "--to", "2025-03-02"), "It is not included"),
    ],
)
def test_a_wrong_question_says_what_to_do(ask, args, message):
    assert message in ask("trend", *args, status=1).stderr


@pytest.mark.parametrize("command", ["trend", "hot", "stories", "posts"])
def test_an_empty_range_says_where_the_documents_are(ask, command):
    done = ask(command, "--from", "2030-01-01")
    assert done.stdout == ""
    assert "run from 2025-03-01 00:00 to 2025-03-06 00:00" in done.stderr


def test_a_wrong_password_is_named(ask):
    assert "refuses us" in ask("trend", status=1, MOODTIDE_CLICKHOUSE_PASSWORD="wrong").stderr


def test_a_folder_with_nothing_stored_is_left_as_it_is(tmp_path):
    done = CliRunner().invoke(main, ["-C", str(tmp_path), "trend"])
    assert (done.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "Nothing is stored" in done.stderr
