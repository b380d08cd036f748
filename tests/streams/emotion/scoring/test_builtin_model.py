"""The shipped model against its card, docs/emotion.md."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from benchmarks.emotion import hard_cases
from benchmarks.labelled_posts import labelled_posts, read_labels
from benchmarks.posts import read_posts, write_posts
from moodtide.cli.commands.train import command
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.loading import BUILTIN_MODEL
from streams.emotion.series.estimator import Estimator, by_name
from streams.emotion.series.totals import totals_of
from streams.text.cleaning import own_words
from tests import ROOT

CARD = (ROOT / "docs/emotion.md").read_text(encoding="utf-8")
RECIPES = (ROOT / "docs/training.md").read_text(encoding="utf-8")


def test_the_card_describes_the_model_that_ships(builtin):
    assert builtin.name in CARD
    assert BUILTIN_MODEL.stat().st_size < 5_000_000


def test_the_cards_commands_parse_and_only_exclude_the_eval_sets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^moodtide train (smp2020.*?)\n```", RECIPES, re.MULTILINE | re.DOTALL)
    assert len(commands) == 2
    for words in (shlex.split(each.replace("\\\n", " ")) for each in commands):
        for word in words:
            if word.endswith((".gz", ".jsonl", ".tsv")):
                Path(word).touch()
        given = command.make_context("train", words).params
        assert str(given.pop("exclude")).count("_eval.jsonl.gz") == 2
        assert not re.search("_eval|measure|hard_cases", str(given))


def evaluated(moodtide, data, domain):
    path = data / f"emotion/smp2020_{domain}_eval.jsonl.gz"
    return json.loads(moodtide("evaluate", path, "--format", "jsonl").stdout)


@pytest.mark.parametrize("domain", ["usual", "virus"])
def test_it_is_calibrated_and_as_accurate_as_the_card_says(data, moodtide, domain):
    measured = evaluated(moodtide, data, domain)
    calibration = measured["calibration"]
    assert measured["emotion"]["rows"] == 2000
    assert f"**{measured['emotion']['macro_f1']:.4f}** | {calibration['error']:.3f}" in CARD
    assert calibration["error"] <= 0.05
    errors = np.subtract(calibration["mean_shares"], calibration["true_shares"])
    assert np.abs(errors).mean() < 0.025


@pytest.mark.parametrize(
    ("domain", "aim"),
    [
        pytest.param("usual", 0.74, marks=pytest.mark.xfail(reason="0.028 short", strict=True)),
        pytest.param("virus", 0.64, marks=pytest.mark.xfail(reason="0.017 short", strict=True)),
    ],
)
def test_it_reaches_the_aim(data, moodtide, domain, aim):
    assert evaluated(moodtide, data, domain)["emotion"]["macro_f1"] >= aim


@pytest.mark.parametrize(
    "text", ["这也太吓人了吧", "想想就觉得可怕", "细思极恐啊", "看得我头皮发麻,好吓人"]
)
def test_a_frightened_post_is_mostly_fear(builtin, text):
    [score] = builtin.score([text])
    assert score.shares[EMOTIONS.index("fear")] > SCALE / 2


def test_it_reaches_the_aim_on_the_topics_kept_apart(data, moodtide, tmp_path):
    rows = [row for row in labelled_posts(data, "posts/weibo_2026-08") if row["use"] == "measure"]
    path = write_posts(tmp_path / "measure.jsonl", rows)
    score = json.loads(moodtide("evaluate", path, "--format", "jsonl").stdout)["emotion"][
        "macro_f1"
    ]
    assert score >= 0.6
    assert f"**{score:.4f}**" in CARD


def test_no_post_that_it_learnt_is_from_a_topic_kept_apart(data):
    labels = read_labels("weibo_2026-08")
    apart = {row["topic"] for row in labels if row["use"] == "measure"}
    seen = {row["id"] for row in labels if row["use"] != "measure"}
    posts = read_posts(data / "posts/weibo_2026-08.jsonl.gz")
    assert len(apart) == 30
    assert all(apart.isdisjoint(post["found_under"]) for post in posts if post["id"] in seen)


def test_it_gets_as_many_hard_cases_right_as_the_card_says(builtin):
    right = {kind: sum(cases) for kind, cases in hard_cases(builtin).items()}
    said = "{negation} of 100 cases of negation, {mourning} of mourning and {sarcasm} of sarcasm"
    assert said.format(**right) in " ".join(CARD.split())


@pytest.mark.parametrize(
    ("text", "emotions"),
    [
        ("不害怕", {"neutral", "joy"}),
        ("一点也不开心", {"sadness"}),
        ("没让我失望", {"joy"}),
        ("谢谢你,英雄,一路走好", {"sadness"}),
        ("真有你的,又涨价了[微笑]", {"anger"}),
    ],
)
def test_negation_mourning_and_sarcasm_are_read_as_meant(builtin, text, emotions):
    assert builtin.score([text])[0].emotion in emotions


def test_li_wenliangs_death_is_sadness_and_anger(data, builtin):
    posts = read_posts(data / "posts/weibo_2020_outbreak.jsonl.gz")
    later = (post["text"] for post in posts if post["posted_at"] > "2020-02-06T21")
    scores = builtin.score(
        [said for text in later if "李文亮" in text and (said := own_words(text))]
    )
    totals = totals_of(scores, builtin.correction).sum(axis=0)
    shares = by_name(Estimator(builtin.correction).means(totals))
    assert min(shares["sadness"], shares["anger"]) > 2 * shares["joy"]
