import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from schemas.errors import SettingsError
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.convolution import HEAD_ONE, STRIDE, WIDTH
from streams.emotion.scoring.features import MAX_CHARACTERS, bags_of, marked
from streams.emotion.scoring.loading import BUILTIN_MODEL, load_scorer
from streams.emotion.scoring.model import WEIGHT_ONE, Model
from streams.emotion.scoring.scorer import towards
from streams.emotion.scoring.shares import LOGIT_ONE
from streams.emotion.scoring.vocabulary import PADDING, REACH, UNKNOWN, Vocabulary

PLAIN = {
    "joy": "今天收到礼物,太开心了[哈哈]",
    "anger": "气死我了,什么垃圾售后",
    "sadness": "好难过,想哭[泪]",
    "fear": "吓死我了,太可怕了",
    "surprise": "没想到居然是这样,太神奇了",
    "neutral": "会议将于周三上午在市民中心举行",
}
AWKWARD = [
    "",
    " ",
    "好",
    "\x02\x03",
    "\ud83d",
    "👩‍🔬",
    "İ" * MAX_CHARACTERS,
    "难过" * MAX_CHARACTERS,
]


@pytest.fixture(scope="module")
def texts():
    rng, alphabet = Random(0), "".join(PLAIN.values())
    made = ["".join(rng.choices(alphabet, k=rng.randint(1, 200))) for _ in range(500)]
    return [*AWKWARD, *made]


@pytest.mark.parametrize(("emotion", "text"), PLAIN.items())
def test_a_plain_case_gets_its_emotion(builtin, emotion, text):
    assert builtin.score([text])[0].emotion == emotion


def test_shares_add_up_and_give_the_polarity(builtin, texts):
    for score in builtin.score(texts):
        joy, anger, sadness, fear, _, _ = score.shares
        assert sum(score.shares) == SCALE
        assert min(score.shares) >= 0
        assert score.polarity == joy - anger - sadness - fear


def test_a_score_does_not_depend_on_its_batch(builtin, texts):
    alone = {text: builtin.score([text])[0] for text in texts}
    for seed in range(3):
        batch = Random(seed).choices(texts, k=700)
        assert builtin.score(batch) == [alone[text] for text in batch]
    assert builtin.score([]) == []


@pytest.mark.parametrize("text", ["", "好"])
def test_more_tiny_texts_than_a_chunk_can_number(builtin, text):
    assert builtin.score([text] * 20_000) == builtin.score([text]) * 20_000


def test_the_integers_agree_with_a_plain_computation(builtin, texts):
    model, net = builtin.model, builtin.model.convolution
    embeddings, filters = net.embeddings.astype(float), net.filters.astype(float)
    divisor = np.abs(embeddings @ filters).max() // 2000 + 1
    row_of = {chr(point): row for row, point in enumerate(net.vocabulary.alphabet) if point}
    for text, score in zip(texts[:60], builtin.score(texts[:60]), strict=True):
        [bags] = bags_of([marked(text)])
        logits = model.weights[bags.buckets].sum(axis=0) / WEIGHT_ONE / len(bags.buckets) ** 0.5
        rows = [row_of.get(character, UNKNOWN) for character in marked(text)[:REACH]]
        vectors = embeddings[[PADDING, PADDING, *rows, PADDING, PADDING]]
        matches = sum(vectors[at : at + len(rows)] @ filters[at] for at in range(WIDTH))
        [words] = net.vocabulary.words_in(np.array([[*rows, PADDING, PADDING, PADDING]]))
        matches += net.word_vectors[words[: len(rows)]] @ net.word_filters.astype(float)
        steps = np.split(matches / divisor + net.offsets, range(STRIDE, len(rows), STRIDE))
        patterns = np.array([step.max(axis=0).clip(0) for step in steps])
        around = np.pad(patterns / 16, [(1, 1), (0, 0)])
        clauses = sum(around[at : at + len(steps)] @ net.clause_filters[:, at] for at in range(3))
        pooled = np.hstack([patterns, (clauses + net.clause_offsets).clip(0)]).max(axis=0)
        odds = np.exp(logits + (model.bias + pooled @ net.head / HEAD_ONE) / LOGIT_ONE)
        assert np.array(score.shares) / SCALE == pytest.approx(odds / odds.sum(), abs=0.005)


def test_the_longest_word_that_starts_at_each_place_is_found():
    vocabulary = Vocabulary.of("不害怕开心", ["害怕", "开心", "不开心"])
    [words] = vocabulary.words_in(vocabulary.characters_in(["不害怕,也不开心"]))
    assert words[:9].tolist() == [0, 1, 0, 0, 0, 3, 2, 0, 0]


@pytest.mark.parametrize(
    ("text", "emotion", "cue"),
    [("İ 今天在路上看到的事太可怕了", "fear", "可怕"), ("收到礼物很开心,明天上班", "joy", "开心")],
)
def test_the_characters_of_the_cue_push_most(builtin, text, emotion, cue):
    [pushes] = builtin.pushes([text], [emotion])
    assert text[pushes.argmax()] in cue


def test_pushes_add_up_to_the_lead_and_fit_any_text(builtin):
    texts = [text.strip() for text in AWKWARD]
    lengths = [len(pushes) for pushes in builtin.pushes(texts, ["joy"] * len(texts))]
    assert lengths == [len(text) for text in texts]
    text = "今天在路上,气死我了,什么垃圾售后,明天上班"
    lead = (builtin.logits([text])[0] - builtin.model.bias) / LOGIT_ONE @ towards("anger")
    # The marks for the start and the end take the rest.
    assert builtin.pushes([text], ["anger"])[0].sum() == pytest.approx(lead, rel=0.15)


def test_a_bag_holds_each_n_gram_once():
    [bags] = bags_of(map(marked, ["好", "好好好好", "好不好"]))
    # With the marks for its start and end, 好 is three characters, two pairs and one triple.
    assert bags.sizes.tolist() == [3 + 2 + 1, 3 + 3 + 3, 4 + 4 + 3]


def test_case_and_spacing_change_nothing(builtin):
    assert builtin.score([" OK\n\t真好 "]) == builtin.score(["ok 真好"])


def test_only_the_start_of_a_very_long_text_is_read(builtin):
    start = "好" * MAX_CHARACTERS
    assert builtin.score([start + PLAIN["anger"]]) == builtin.score([start])


def test_a_model_is_found_from_the_project_folder_and_named_by_its_content(builtin, tmp_path):
    model = Model.from_bytes(BUILTIN_MODEL.read_bytes())
    (tmp_path / "同一个").write_bytes(model.to_bytes())
    (tmp_path / "other").write_bytes(replace(model, bias=model.bias + 1).to_bytes())
    assert load_scorer("同一个", tmp_path).name == builtin.name
    assert load_scorer("other", tmp_path).name != builtin.name


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda raw: b"", "is not a Moodtide emotion model"),
        (lambda raw: b"text,label\n", "is not a Moodtide emotion model"),
        (lambda raw: raw.replace(b"/2\n", b"/3\n", 1), "format that this version"),
        (lambda raw: raw[:19], "cut short"),
        (lambda raw: raw[: len(raw) // 2], "cut short"),
        (lambda raw: raw[:-1], "cut short"),
        (lambda raw: raw + b"\n", "is damaged"),
        (lambda raw: raw[:9999] + bytes([raw[9999] ^ 1]) + raw[10_000:], "is damaged"),
    ],
)
def test_a_spoilt_model_is_refused_with_the_cause(tmp_path, spoil, cause):
    (tmp_path / "my.model").write_bytes(spoil(BUILTIN_MODEL.read_bytes()))
    with pytest.raises(SettingsError, match=rf"emotion\.scorer: my\.model .*{cause}.*train"):
        load_scorer("my.model", tmp_path)


@pytest.mark.parametrize("choice", ["bultin", ""])
def test_a_mistyped_choice_lists_the_choices(tmp_path, choice):
    with pytest.raises(SettingsError, match=r'cannot read .* "builtin", "snownlp", a model'):
        load_scorer(choice, tmp_path)


def test_snownlp_gives_its_own_sentiment_as_polarity_and_no_emotion():
    from snownlp import SnowNLP

    texts = [PLAIN[emotion] for emotion in EMOTIONS]
    for text, score in zip(texts, load_scorer("snownlp", Path()).score(texts), strict=True):
        assert (score.emotion, score.shares) == (None, None)
        assert score.polarity / SCALE == pytest.approx(2 * SnowNLP(text).sentiments - 1, abs=1e-4)


def test_a_missing_snownlp_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "snownlp.sentiment", None)
    with pytest.raises(SettingsError, match=r"\.\[snownlp\]"):
        load_scorer("snownlp", Path())


@pytest.mark.parametrize("choice", ["hf:someone/classifier", "folder"])
def test_a_missing_torch_names_the_extra(monkeypatch, tmp_path, choice):
    monkeypatch.setitem(sys.modules, "torch", None)
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/config.json").write_text("{}")
    with pytest.raises(SettingsError, match=rf"emotion.scorer: {choice} needs .*\.\[encoder\]"):
        load_scorer(choice, tmp_path)
