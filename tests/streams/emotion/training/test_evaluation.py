import json
from random import Random

import pytest

from streams.core.labels import EMOTIONS
from streams.emotion.scoring.scorer import Score
from streams.emotion.training.evaluation import evaluate

# The last label is wrong on purpose.
ROWS = [
    ("太开心了", "happy"),
    ("气死我了", "angry"),
    ("好难过，想哭", "sad"),
    ("真开心啊", "angry"),
]


def joyful(share):
    """A score that gives joy this share, and anger the rest."""
    return Score("joy", (share, 10_000 - share, 0, 0, 0, 0), 2 * share - 10_000)


def test_the_figures_agree_with_scikit_learn():
    from sklearn import metrics  # here, or every test process would take a second over it

    rng = Random(0)
    labels = rng.choices(EMOTIONS, [9, 5, 3, 1, 1, 4], k=500)
    found = [label if rng.random() < 0.6 else rng.choice(EMOTIONS) for label in labels]
    confusion = evaluate(labels, [Score(emotion, None, 0) for emotion in found]).emotion
    theirs = metrics.classification_report(labels, found, output_dict=True)
    assert confusion.macro_f1 == pytest.approx(theirs["macro avg"]["f1-score"])
    assert confusion.accuracy == pytest.approx(theirs["accuracy"])
    for emotion in EMOTIONS:
        ours = confusion.figures(emotion)
        assert theirs[emotion] == pytest.approx(
            {"precision": ours.precision, "recall": ours.recall}
            | {"f1-score": ours.f1, "support": ours.rows}
        )


def test_an_emotion_that_the_file_lacks_is_not_averaged():
    assert evaluate(["joy"], [joyful(9000)]).emotion.macro_f1 == 1


def test_polarity_leaves_out_surprise_and_neutral():
    labels = ["joy", "positive", "fear", "negative", "surprise", "neutral"]
    scores = [Score(None, None, polarity) for polarity in (1, 0, -1, -1, 1, 1)]
    evaluation = evaluate(labels, scores)
    assert (evaluation.emotion, evaluation.calibration) == (None, None)
    assert evaluation.polarity.counts == {
        ("positive", "positive"): 1,
        ("positive", "negative"): 1,
        ("negative", "negative"): 2,
    }


def test_too_sure_and_too_shy_do_not_cancel_out():
    labels = ["joy", "anger", "joy", "joy"]
    scores = [joyful(10_000), joyful(10_000), joyful(6000), joyful(6000)]
    calibration = evaluate(labels, scores).calibration
    assert calibration.error == pytest.approx((0.5 + 0.4) / 2)
    assert calibration.true_shares[:2] == (0.75, 0.25)
    assert calibration.mean_shares[:2] == pytest.approx((0.8, 0.2))


def test_the_table_shows_each_label_and_what_it_was_scored_as(moodtide, labelled):
    result = moodtide("evaluate", labelled("[red]标注", ROWS))
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert lines[0].endswith("[red]标注")
    assert "Emotion: macro-F1 0.778, accuracy 0.750, on 4 rows" in lines
    assert "anger 2 1.000 0.500 0.667" in lines
    assert "anger 1 1 0 0 0 0" in lines
    assert "4 rows read, 0 skipped" in result.stderr


def test_each_file_gets_a_json_line(moodtide, labelled, builtin):
    files = labelled("a", [*ROWS, ("好", "bored")]), labelled("b", [("太开心了", "正面")])
    output = moodtide("evaluate", "--format", "jsonl", *files).stdout
    first, second = map(json.loads, output.splitlines())
    assert (first["scorer"], first["rows"], first["skipped"]) == (builtin.name, 4, 1)
    assert first["emotion"]["confusion"]["anger"]["joy"] == 1
    assert (second["emotion"], second["polarity"]["macro_f1"]) == (None, 1)


def test_the_projects_scorer_is_measured_unless_another_is_named(moodtide, labelled, tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/moodtide.toml").write_text('[emotion]\nscorer = "snownlp"\n')
    words = "-C", "project", "evaluate", labelled("a", ROWS)
    baseline = moodtide(*words).stdout
    assert baseline.startswith("snownlp-")
    assert "Polarity: macro-F1" in baseline
    assert "Emotion" not in baseline
    assert moodtide(*words, "--scorer", "builtin").stdout.startswith("small-")


@pytest.mark.parametrize(
    ("scorer", "cause"),
    [("a", "--scorer: a is not a Moodtide emotion model"), ("snownlp", "scores polarity only")],
)
def test_a_scorer_that_cannot_be_measured_is_refused(moodtide, labelled, scorer, cause):
    result = moodtide("evaluate", labelled("a", [("开会", "neutral")]), "--scorer", scorer)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
