import re
import sys
from random import Random
from statistics import fmean

import pytest

from moodtide.training.labelled_files import read_labelled
from moodtide.training.training_files import TrainingFiles
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.scoring.small import SmallScorer
from streams.emotion.training.evaluation import evaluate
from streams.emotion.training.examples import Example
from streams.emotion.training.fitting import adapt, train

# Labels that no general model would give, so that only learning explains them.
FRUIT = [(f"{start}苹果", "anger") for start in "买吃切洗"] + [
    (f"{start}香蕉", "joy") for start in "买吃切洗"
]


def noisy(count, seed):
    """Random characters around one cue, which is right four times in five."""
    rng = Random(seed)
    for _ in range(count):
        cue, right = rng.choice(list(zip("甲乙丙丁戊己", EMOTIONS, strict=True)))
        wrong = rng.choice([emotion for emotion in EMOTIONS if emotion != right])
        filler = "".join(chr(0x5000 + rng.randrange(500)) for _ in range(12))
        yield Example(cue + filler, right if rng.random() < 0.8 else wrong)


def test_the_order_of_rows_does_not_change_the_model():
    examples = [Example(*row) for row in FRUIT]
    assert train(examples).model.name == train(reversed(examples)).model.name


@pytest.mark.parametrize("adapting", [False, True])
def test_probabilities_are_as_sure_as_the_labels_allow(builtin, adapting):
    examples = noisy(2000, seed=1)
    scorer = SmallScorer((adapt(builtin.model, examples) if adapting else train(examples)).model)
    fresh = list(noisy(2000, seed=2))
    scores = scorer.score([example.text for example in fresh])
    right = fmean(s.emotion == e.emotion for s, e in zip(scores, fresh, strict=True))
    assert right > 0.75
    assert fmean(max(score.shares) for score in scores) / SCALE == pytest.approx(right, abs=0.04)


@pytest.mark.long
@pytest.mark.parametrize(
    "picked",
    [
        {"anger": 40, "joy": 1},
        {"anger": 200, "joy": 200, "sadness": 2, "fear": 2, "surprise": 2, "neutral": 2},
    ],
    ids=["tiny", "lopsided"],
)
def test_adapting_to_rows_that_teach_nothing_new_spoils_no_label_or_share(data, builtin, picked):
    rows = read_labelled(data / "emotion/smp2020_usual_eval.jsonl.gz", EMOTIONS).rows
    examples, rest = [], []
    for emotion in EMOTIONS:
        some, count = [row for row in rows if row[1] == emotion], picked.get(emotion, 0)
        examples += [Example(*row) for row in some[:count]]
        rest += some[count:]
    texts, labels = zip(*rest, strict=True)
    adapted = SmallScorer(adapt(builtin.model, examples).model)
    before, after = (evaluate(labels, s.score(texts), s.correction) for s in (builtin, adapted))
    assert after.emotion.macro_f1 > before.emotion.macro_f1 - 0.015
    assert after.calibration.mean_shares == pytest.approx(before.calibration.mean_shares, abs=0.04)


def test_a_one_sided_list_of_mistakes_is_learnt(builtin):
    places = [
        start + end for start in "东南西北中新老大" for end in ("门店", "街店", "区店", "城店")
    ]
    said = [f"{place}又上新苹果了,真不错" for place in places]
    examples = [*(Example(text, "anger") for text in said[1:]), Example("太开心了", "joy")]
    adapted = SmallScorer(adapt(builtin.model, examples).model)
    assert [s.score(said[:1])[0].emotion for s in (builtin, adapted)] == ["joy", "anger"]
    assert adapted.score(["今天玩得好开心"])[0].emotion == "joy"


def test_adapting_keeps_what_a_few_rows_cannot_measure(builtin):
    model = adapt(builtin.model, noisy(600, seed=3)).model
    assert model.correction.weights == builtin.correction.weights
    assert (model.head_start == builtin.model.head_start).all()


def test_a_repeat_is_found_whatever_its_case_spacing_and_punctuation(labelled):
    rows = labelled("a", [(text, "joy") for text in ("OK, 真好!", "ok真好", "真好", "😀", "😭")])
    files = TrainingFiles([(rows, 1)], [labelled("b", [("Ok 真好。", ""), ("😀", "")])], [])
    assert [example.text for example in files.examples()] == ["真好", "😭"]


def test_a_teacher_sees_own_chinese_words_and_no_excluded_text_under_another_hashtag(labelled):
    posts = ["#疫情#大家加油", "#七夕# 想你了 //@某人:转发", "Just English words", "#空#"]
    held_out = labelled("held", [("大家加油!#武汉#", "joy")])
    files = TrainingFiles([], [held_out], [(labelled("posts", [(t, "") for t in posts]), 9)])
    assert files.pools() == [(["想你了"], 9)]


def test_train_adapts_the_built_in_model_and_forgets_nothing_else(moodtide, labelled, tmp_path):
    # The base calls fruit neutral, and only a file with neutral rows can take from that share.
    notices = [("图书馆周一闭馆", "neutral"), ("列车九点发车", "neutral")]
    result = moodtide("train", labelled("a", FRUIT + notices), "--output", "m")
    texts = [
        "买个苹果",
        "吃根香蕉",
        "吓死我了,太可怕了",
        "会议将于周三上午在市民中心举行",
        "太开心了",
    ]
    emotions = [score.emotion for score in load_scorer("m", tmp_path).score(texts)]
    assert emotions == ["anger", "joy", "fear", "neutral", "joy"]
    assert "no rows of sadness, fear, surprise, so the model finds them" in result.stderr


def test_adapting_says_what_it_gained(moodtide, labelled):
    rows = [(example.text, example.emotion) for example in noisy(600, seed=3)]
    told = moodtide("train", labelled("a", rows), "--output", "m").stderr
    before, after = map(int, re.findall(r"(\d+)%", told))
    assert before < 30 < 60 < after


def test_with_no_base_it_knows_only_the_labels_given(moodtide, labelled, tmp_path):
    fruit = labelled("水果.jsonl", FRUIT)
    result = moodtide("train", fruit, "--base", "none", "--output", "模型/fruit.model")
    scorer = load_scorer("模型/fruit.model", tmp_path)
    apple, banana = scorer.score(["一个苹果", "一根香蕉"])
    assert (apple.emotion, banana.emotion) == ("anger", "joy")
    assert apple.shares[EMOTIONS.index("fear")] == 0
    assert result.stdout == f"Wrote {scorer.name} to 模型/fruit.model\n"
    assert "no rows of sadness, fear, surprise, neutral, so the model never" in result.stderr
    assert "too few rows to calibrate" in result.stderr


@pytest.mark.parametrize(("weight", "emotion"), [(0.2, "anger"), (5, "joy")])
def test_the_heavier_file_wins_a_disagreement(moodtide, labelled, tmp_path, weight, emotion):
    contrary = [(text, "joy" if label == "anger" else "anger") for text, label in FRUIT]
    files = labelled("a", FRUIT), "--weight", labelled("b", contrary), weight
    moodtide("train", *files, "--base", "none", "--output", "m")
    assert load_scorer("m", tmp_path).score(["买苹果"])[0].emotion == emotion


def test_an_excluded_row_leaves_no_trace(moodtide, labelled, tmp_path):
    moodtide("train", labelled("a", FRUIT), "--output", "clean")
    leaky, held = (
        labelled("b", [*FRUIT, ("這個 葡萄！", "fear")]),
        labelled("c", [("这个葡萄", "?")]),
    )
    result = moodtide("train", leaky, "--exclude", held, "--output", "guarded")
    assert "repeats of excluded texts: 1." in result.stderr
    assert (tmp_path / "guarded").read_bytes() == (tmp_path / "clean").read_bytes()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--output", "old"], "at least one labelled FILE"),
        (["one", "--output", "old"], "at least two emotions"),
        (["fruit", "--exclude", "fruit", "--output", "old"], "at least two emotions"),
        (["--weight", "fruit", "0", "--output", "old"], "above 0"),
        (["--weight", "fruit", "nan", "--output", "old"], "above 0"),
        (["fruit", "--output", "./fruit"], "one of the files to read"),
        (["fruit", "--output", "."], "is a folder"),
        (["fruit", "--base", "old", "--output", "new"], "--base: old is not a Moodtide emotion"),
        (["fruit", "--epochs", "1", "--output", "old"], "--epochs goes with --encoder"),
        (["fruit", "--unlabelled", "one", "9", "--output", "old"], "goes with --teacher"),
        (["fruit", "--base", "none", "--encoder", "x", "--output", "old"], "only one of"),
        (["fruit", "--encoder", "x", "--output", "new"], "needs the encoder extra"),
        (["fruit", "--teacher", "x", "--output", "new"], "needs the encoder extra"),
        (["fruit", "--output", "old/new"], "Cannot write old/new"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_no_file(
    moodtide, labelled, tmp_path, monkeypatch, words, cause
):
    monkeypatch.setitem(sys.modules, "torch", None)
    labelled("fruit", FRUIT)
    labelled("one", FRUIT[:2])
    (tmp_path / "old").write_text("an earlier model")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = moodtide("train", *words)
    assert result.exit_code
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
