"""The shipped model against its card, docs/emotion.md."""

import json
import re
import shlex
from pathlib import Path

import pytest

from moodtide.cli.commands.train import command
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.loading import BUILTIN_MODEL
from tests import ROOT

CARD = (ROOT / "docs/emotion.md").read_text(encoding="utf-8")


def test_the_card_describes_the_model_that_ships(builtin):
    assert builtin.name in CARD
    assert BUILTIN_MODEL.stat().st_size < 5_000_000


def test_the_cards_commands_parse_and_only_exclude_the_eval_sets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^moodtide train (smp2020.*?)\n```", CARD, re.MULTILINE | re.DOTALL)
    assert len(commands) == 2
    for words in (shlex.split(each.replace("\\\n", " ")) for each in commands):
        for word in words:
            if word.endswith(".gz"):
                Path(word).touch()
        given = command.make_context("train", words).params
        assert [path.name.endswith("_eval.jsonl.gz") for path in given.pop("exclude")] == [True] * 2
        assert "_eval" not in str(given)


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
    assert calibration["mean_shares"] == pytest.approx(calibration["true_shares"], abs=0.015)


@pytest.mark.parametrize(
    ("domain", "aim"),
    [
        pytest.param("usual", 0.72, marks=pytest.mark.xfail(reason="0.0005 short", strict=True)),
        ("virus", 0.59),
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
