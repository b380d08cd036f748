"""`moodtide audit`, from the draw to the undoing, on the real store."""

import csv

import numpy as np
import pytest

import moodtide
from schemas.settings.project import Settings
from schemas.settings.watches import Watch
from streams.core.grid import Grid
from streams.emotion.audit.sql import draw_keys
from streams.emotion.series.counting import totals_during
from streams.emotion.series.stored_estimators import estimator_of
from streams.watches.selection import Selection
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, START, post

WATCHES = (Watch(name="phone", any=("手机",)),)
SETTINGS = '[[watches]]\nname = "phone"\nany = ["手机"]\n'
# The model hears joy in the last, which the analyst takes for sarcasm.
READINGS = {"气死我了，垃圾": "anger", "太开心了，真喜欢": "joy", "好幸福啊[哈哈]": "anger"}
PHONE = [post(START + 60 * n, f"手机{[*READINGS][n % 3]}，第{n}回", n) for n in range(600)]
OTHERS = [
    post(START + n, text, 1000 + n) for n in range(20) for text in ["#手机#" if n else "咖啡好喝"]
]


def new_bench(clickhouse):
    return Bench(clickhouse, watches=WATCHES).feed(imported(PHONE + OTHERS), words=())


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    return new_bench(shared_clickhouse)


@pytest.fixture
def ask(bench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Asker(bench, tmp_path, SETTINGS)


def drawn(ask, *options, name="sheet.csv"):
    (ask.folder / name).unlink(missing_ok=True)
    ask("audit", "--watch", "phone", "-o", name, *options)
    with (ask.folder / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def labelled(ask, rows):
    with (path := ask.folder / "labelled.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["item", "label"])
        writer.writerows(
            [row["item"], READINGS[row["text"][2:].rsplit("，", 1)[0]]] for row in rows
        )
    return path


def ids(rows):
    return [row["id"].strip() for row in rows]


def mood(ask, watch="phone"):
    return ask.rows("mood", "--watch", watch)[0]


def test_a_draw_is_repeatable_blind_and_of_the_scored_documents(ask):
    rows = drawn(ask, "--size", 50)
    assert drawn(ask, "--size", 50) == rows
    assert list(rows[0]) == ["item", "text", "label", "quoted", "id", "url"]
    assert not any(row["label"] for row in rows)
    every = ids(drawn(ask, "--size", 5000))
    assert sorted(every) == sorted(ids(PHONE))
    assert every[:50] == ids(rows) != ids(drawn(ask, "--size", 50, "--seed", 1))
    assert sorted(ids(drawn(ask, "--to", "2025-03-01 00:30"))) == ids(PHONE[:30])


def test_every_time_is_as_likely_to_be_drawn(bench):
    span = START, START + DAY
    draws = (draw_keys(bench.database, Selection("phone"), span, 100, seed) for seed in range(10))
    hours = np.bincount([(time - START) // 3600 for keys in draws for time, _ in keys])
    assert len(hours) == 10
    assert ((hours - 100) ** 2 / 100).sum() < 22  # chi-squared's 99th percentile


def test_a_short_cut_changes_neither_the_draw_nor_the_totals(bench):
    phone, span = Selection("phone"), (START + 1000, START + 20_000)
    whole = draw_keys(bench.database, phone, span, 20, 0)
    assert draw_keys(bench.database, phone, span, 20, 0, out_of=317) == whole
    assert draw_keys(bench.database, phone, span, 20, 0, out_of=10**6) == whole  # too few are early

    generation, hours = bench.generation, Grid("1h", bench.generation.analysis.zone)
    correction = estimator_of(generation, "phone").correction
    stored, counted = (
        totals_during(bench.database, correction, one, hours, span)["all"]
        for one in (phone, Selection("phone", level="posts"))
    )
    assert len(stored) == 6
    np.testing.assert_equal(stored, counted)


def test_a_second_draw_leaves_the_first_sheet(ask):
    assert "400 of 600 scored documents" in ask("audit", "--watch", "phone").stderr
    first = (ask.folder / "audit-phone.xlsx").read_bytes()
    assert "may hold labels" in ask("audit", "--watch", "phone", "--seed", 1, status=1).stderr
    assert (ask.folder / "audit-phone.xlsx").read_bytes() == first
    assert "no label yet" in ask("audit", "audit-phone.xlsx", status=1).stderr


def test_it_finds_the_gap_corrects_only_that_watch_and_undoes_it(ask):
    sheet, before, others = labelled(ask, drawn(ask)[:200]), mood(ask), mood(ask, "all")
    rows = {row["series"]: row for row in ask.rows("audit", sheet)}
    assert {name: row["shown"] for name, row in rows.items()} == {n: before[n] for n in rows}
    assert rows["anger"]["yours_low"] < 2 / 3 < rows["anger"]["yours_high"]
    assert rows["anger"]["gap"] < -0.2
    assert rows["anger"]["beyond_chance"]
    assert rows["polarity"]["labels"] == 200
    assert rows["polarity"]["agreement"] == pytest.approx(2 / 3, abs=0.1)
    told = ask("audit", sheet)
    assert "points lower than you would count it" in told.stdout
    assert "Not labelled: 200 of 400" in told.stderr
    assert mood(ask) == before

    ask("audit", sheet, "--correct")
    after = mood(ask)
    assert after["anger"] == pytest.approx(rows["anger"]["yours"], abs=0.01)
    assert after["anger_low"] < 2 / 3 < after["anger_high"]
    assert mood(ask, "all") == others
    for command in (["status"], ["mood", "--watch", "phone"], ["trend", "--watch", "phone"]):
        assert "'phone' are corrected by an audit of 200 labels" in ask(*command).output
    ask("audit", sheet, "--correct")
    assert mood(ask) == after

    ask("audit", "--undo", "--watch", "phone")
    assert mood(ask) == before
    assert "audit" not in ask("status").stdout
    assert "has no correction" in ask("audit", "--undo", "--watch", "phone").stderr


def test_it_corrects_only_by_a_sample_that_stands_for_the_watch(ask):
    def refusal(rows):
        return ask("audit", labelled(ask, rows), "--correct", status=1).stderr

    before, rows = mood(ask), drawn(ask)
    assert "takes 100 labels, and there are 99" in refusal(rows[:99])
    picked = [row for row in rows if "幸福" in row["text"]]
    assert "may not be a random sample" in refusal(picked)
    assert "may not be a random sample" in ask("audit", labelled(ask, picked)).stderr
    assert "from 300 of its 600" in refusal(drawn(ask, "--from", "2025-03-01 05:00"))
    assert mood(ask) == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--correct"], "needs a labelled SHEET"),
        (["sheet.csv", "--watch", "phone"], "--watch does not go with a labelled SHEET"),
        (["--undo", "--size", "5"], "--size does not go with --undo"),
    ],
)
def test_an_option_of_another_step_is_not_ignored(ask, words, message):
    assert message in ask("audit", *words, status=2).stderr


def test_python_does_the_same(ask, monkeypatch):
    for variable, value in ask.env.items():
        monkeypatch.setenv(variable, value)
    with moodtide.Project(ask.folder) as project:
        assert project.draw_audit("python.csv", watch="phone", size=150) == 150
        sheet = labelled(ask, drawn(ask, "--size", 150))
        assert (ask.folder / "python.csv").read_bytes() == (ask.folder / "sheet.csv").read_bytes()
        assert project.audit(sheet) == ask.rows("audit", sheet)
        assert project.correct(sheet)["anger"] > 0.2
        assert project.undo_correction("phone")
        assert not project.undo_correction("phone")


@pytest.mark.long
def test_a_sheet_outlasts_what_happens_to_the_project(shared_clickhouse, tmp_path, monkeypatch):
    def replay(analysis, model):
        bench._begin(bench.catalogue.create(bench.generation.number + 1, analysis, model, "log"))
        bench.feed(imported(PHONE), words=())

    monkeypatch.chdir(tmp_path)
    ask = Asker(bench := new_bench(shared_clickhouse), tmp_path, SETTINGS)
    sheet = labelled(ask, rows := drawn(ask, "--size", 150))
    bench.catalogue.database.insert("erased_ids", ["id"], [[id_] for id_ in ids(rows[:20])])
    assert "Left out: 20 items erased" in ask("audit", sheet, "--correct").stderr
    assert ask.rows("audit", sheet)[0]["labels"] == 130
    ask("report", "--watch", "phone", "--language", "en", "-o", "report.html")
    assert "own labels on a random sample" in (ask.folder / "report.html").read_text("utf-8")

    replay(bench.generation.analysis, "another model")
    assert "for another model, and no longer applies" in ask("status").stdout
    assert "model has changed since the draw" in ask("audit", sheet, "--correct").stderr
    assert mood(ask)["anger"] > 0.55

    later = [row | post(START + DAY + n, row["text"]) for n, row in enumerate(PHONE * 2)]
    bench.feed(imported(later), words=())
    assert "has grown to 1,780" in ask("audit", sheet, "--correct", status=1).stderr
    bench.feed(imported([post(START + 61 + n, "手机好用", 5000) for n in range(100)]), words=())
    assert "none of the new ones is in it" in ask("audit", sheet).stderr

    wider = Settings(watches=(Watch(name="phone", any=("手机", "电话")),)).analysis
    replay(wider, "another model")
    assert "has changed since, so audit it again" in ask("status").stdout
    assert "has changed since the draw" in ask("audit", sheet, "--correct", status=1).stderr
