"""Run by `make test-encoder`, on a tiny encoder with random weights."""

import json
import shutil
from random import Random

import numpy as np
import pytest

from schemas.errors import SettingsError
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.scoring.shares import LOGIT_ONE
from streams.emotion.scoring.vocabulary import REACH
from streams.emotion.training.examples import Dataset, Example

torch = pytest.importorskip("torch", reason="needs the encoder extra")
transformers = pytest.importorskip("transformers", reason="needs the encoder extra")

FILLER = "今天的路上有人在看书"
CUES = dict(zip("甲乙丙丁戊己", EMOTIONS, strict=True))
UNLABELLED_CUES = "庚辛"


def rows(count, seed, cues=CUES):
    rng = Random(seed)
    for _ in range(count):
        characters = rng.choices(FILLER, k=rng.randint(4, 9))
        characters.insert(rng.randrange(4), cue := rng.choice(list(cues)))
        yield "".join(characters), cues[cue]


def make_encoder(folder, labels=None):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *CUES, *UNLABELLED_CUES]
    tokenizer = transformers.BertTokenizer({word: place for place, word in enumerate(words)})
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    sizes["initializer_range"] = 0.1  # with less, it is slow to start learning
    config = transformers.BertConfig(vocab_size=len(words), num_hidden_layers=2, **sizes)
    if labels:
        config.id2label = dict(enumerate(labels))
    torch.manual_seed(0)
    kind = transformers.BertForSequenceClassification if labels else transformers.BertModel
    kind(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def favour(folder, logits):
    """Makes a classifier give these logits to every text."""
    model = transformers.BertForSequenceClassification.from_pretrained(folder)
    model.classifier.weight.data[:] = 0
    model.classifier.bias.data[:] = torch.tensor(logits)
    model.save_pretrained(folder)
    return load_scorer(folder.name, folder.parent)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """It knows two cues that the small model's labelled rows will lack."""
    from click.testing import CliRunner

    from moodtide.cli import main

    folder = tmp_path_factory.mktemp("encoder")
    cues = CUES | dict(zip(UNLABELLED_CUES, ("fear", "joy"), strict=True))
    lines = (json.dumps({"text": text, "label": label}) for text, label in rows(1200, 0, cues))
    (folder / "rows.jsonl").write_text("\n".join(lines))
    words = [folder / "rows.jsonl", "--encoder", make_encoder(folder / "base"), "--epochs", 4]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "streams.emotion.training.neural.fine_tuning.RATE", 3e-3
        )  # it starts from nothing
        result = CliRunner().invoke(main, map(str, ["train", *words, "--output", folder / "调好"]))
    assert result.exit_code == 0, result.output
    assert load_scorer("调好", folder).name in result.stdout
    return folder / "调好"


def test_a_tuned_encoder_is_accurate_and_calibrated(tuned, moodtide, labelled):
    fresh = labelled("fresh", rows(120, 1))
    measured = json.loads(
        moodtide("evaluate", fresh, "--scorer", tuned, "--format", "jsonl").stdout
    )
    assert measured["emotion"]["macro_f1"] > 0.95
    assert measured["calibration"]["error"] < 0.05


def test_its_score_does_not_depend_on_the_batch(tuned):
    scorer = load_scorer(tuned.name, tuned.parent)
    texts = ["", "😀", "İ" * 9000, *(text for text, _ in rows(20, 2))]
    assert scorer.score(texts) == [scorer.score([text])[0] for text in texts]
    assert {sum(score.shares) for score in scorer.score(texts)} == {SCALE}
    assert scorer.score([]) == []


def test_the_cue_pushes_most(tuned):
    text = "今天 İ 路上丁有人"
    [pushes] = load_scorer(tuned.name, tuned.parent).pushes([text], ["fear"])
    assert len(pushes) == len(text)
    assert text[pushes.argmax()] == "丁"


def test_a_project_selects_it_and_it_is_named_by_its_content(tuned, moodtide, tmp_path):
    shutil.copytree(tuned, tmp_path / "mine")
    (tmp_path / "moodtide.toml").write_text('[emotion]\nscorer = "mine"')
    (tmp_path / "texts").write_text("今天乙的路上\n")
    assert json.loads(moodtide("analyze", "texts").stdout)["emotion"] == "anger"
    name = load_scorer(tuned.name, tuned.parent).name
    assert load_scorer("mine", tmp_path).name == name
    assert favour(tmp_path / "mine", [0.0] * 6).name != name


def test_a_teacher_passes_on_what_only_it_knows(tuned, moodtide, labelled, tmp_path):
    unlabelled = labelled("posts", rows(400, 3, dict.fromkeys(UNLABELLED_CUES, "")))
    teaching = "--teacher", tuned, "--unlabelled", unlabelled, 300
    result = moodtide("train", labelled("rows", rows(700, 4)), *teaching, "--output", "small")
    assert result.exit_code == 0, result.output
    scores = load_scorer("small", tmp_path).score(["有人庚在看", "有人辛在看", "有人丙在看"])
    assert [score.emotion for score in scores] == ["fear", "joy", "sadness"]


def test_the_integer_convolution_is_the_network_that_was_trained(tuned):
    from streams.emotion.scoring.features import marked
    from streams.emotion.scoring.small import SmallScorer
    from streams.emotion.training.neural.network import fit_networks
    from streams.emotion.training.neural.vectors import source_of, vectors_for

    def untracked(steps, _):
        return steps

    dataset = Dataset.of([Example(*row) for row in rows(300, 5)])
    vectors = vectors_for(dataset.texts, [source_of(tuned, 1)], untracked)
    _, network = fit_networks(dataset, 250, vectors, untracked)
    texts = ["", "未见过", "今天" * 99, *dataset.texts[:30]]
    expected = network([marked(text)[:REACH] for text in texts]).detach().numpy()
    assert np.abs(expected).max() > 1
    assert vectors.words.any()
    logits = SmallScorer(network.rounded()).logits(texts) / LOGIT_ONE
    # Rounding to 8 bits errs in proportion to the largest logit, and not to each one.
    assert logits == pytest.approx(expected, abs=0.02 * float(np.abs(expected).max()))


def test_vectors_make_a_small_model_that_other_topics_calibrate(
    tuned, moodtide, labelled, tmp_path
):
    lines = (
        json.dumps({"text": text, "label": label, "topic": f"topic {place % 6}"})
        for place, (text, label) in enumerate(rows(120, 9))
    )
    (tmp_path / "topics.jsonl").write_text("\n".join(lines))
    words = "--vectors", tuned, 0, "--calibrate", "topics.jsonl", "--output", "small"
    result = moodtide("train", labelled("rows", rows(300, 8)), *words)
    assert result.exit_code == 0, result.output
    scorer = load_scorer("small", tmp_path)
    assert [score.emotion for score in scorer.score([f"有人{cue}在看" for cue in CUES])] == [
        *EMOTIONS
    ]
    assert scorer.correction != UNCORRECTED


def test_a_tuned_encoder_carries_its_correction(tuned):
    assert load_scorer(tuned.name, tuned.parent).correction != UNCORRECTED


def test_another_classifiers_labels_are_added_up_by_emotion(tmp_path):
    folder = make_encoder(tmp_path / "theirs", ["Happiness", "disgust", "like", "none"])
    [score] = favour(folder, [0.0] * 4).score(["今天"])
    assert (score.emotion, score.shares) == ("joy", (5000, 2500, 0, 0, 0, 2500))


def test_a_classifier_of_polarity_gives_no_emotion(tmp_path):
    folder = make_encoder(tmp_path / "theirs", ["negative (stars 1 to 3)", "POSITIVE"])
    scorer = favour(folder, [0, np.log(3)])
    [score] = scorer.score(["今天"])
    assert (score.emotion, score.shares, score.polarity) == (None, None, 5000)
    assert not scorer.pushes(["今天"], ["joy"])[0].any()


def test_an_untuned_or_damaged_encoder_is_no_scorer(tmp_path):
    folder = make_encoder(tmp_path / "base")
    with pytest.raises(SettingsError, match=r"base has the label 'LABEL_0'.*train --encoder"):
        load_scorer("base", tmp_path)
    (folder / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(SettingsError, match="base cannot be loaded as a Hugging Face model"):
        load_scorer("base", tmp_path)


def test_frozen_layers_stay_as_they_were(moodtide, labelled, tmp_path):
    make_encoder(tmp_path / "base")
    moodtide("train", labelled("a", rows(64, 6)), "--encoder=base", "--freeze=1", "--output=new")
    before, after = (
        transformers.BertModel.from_pretrained(tmp_path / name).state_dict()
        for name in ("base", "new")
    )
    changed = {name for name in before if not before[name].equal(after[name])}
    assert "encoder.layer.1.output.dense.weight" in changed
    assert not {name for name in changed if name.startswith(("embeddings", "encoder.layer.0"))}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--encoder", "base", "--output", "base"], "exists. Name a new folder"),
        (["--encoder", "base", "--freeze", "2", "--output", "new"], "leaves none to tune"),
        (["--encoder", "./no/such/folder", "--output", "new"], "cannot be loaded"),
        (["--vectors", "base", "3", "--output", "new"], "has only 2 layers"),
        (["--teacher", "builtin", "--output", "new"], "is no encoder of emotions"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(moodtide, labelled, tmp_path, words, cause):
    make_encoder(tmp_path / "base")
    labelled("a", rows(20, 7))
    before = set(tmp_path.rglob("*"))
    assert cause in moodtide("train", "a", *words).stderr
    assert set(tmp_path.rglob("*")) == before
