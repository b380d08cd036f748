"""Run by `make test-encoder`, on tiny classifiers of several kinds with random weights."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

from streams.core.labels import EMOTIONS

torch = pytest.importorskip("torch", reason="needs the encoder extra")
transformers = pytest.importorskip("transformers", reason="needs the encoder extra")

from streams.emotion.scoring import inference  # noqa: E402
from streams.emotion.scoring.classifier import Classifier  # noqa: E402
from streams.emotion.scoring.packing import can_pack  # noqa: E402
from streams.emotion.scoring.quantised import IntegerLinear, can_quantise  # noqa: E402

needs_integers = pytest.mark.skipif(not can_quantise("cpu"), reason="needs an x86 processor")

CHARACTERS = "今天的路上有人在看书了好不到是"
LENGTHS = (0, 1, 2, 7, 7, 19, 33, 64, 101, 126, 300, 5, 90)
TEXTS = ["".join(Random(seed).choices(CHARACTERS, k=k)) for seed, k in enumerate(LENGTHS)]
PACKED = ["bert", "distilbert", "roberta", "xlm-roberta"]
UNPACKED = ["albert", "electra", "modernbert"]


def classifier(folder, kind="bert", width=64, change=lambda model: None):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS]
    tokenizer = transformers.BertTokenizer({word: place for place, word in enumerate(words)})
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(words),
        pad_token_id=0,
        hidden_size=width,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.1,
        id2label=dict(enumerate(EMOTIONS)),
        **{"hidden_dim" if kind == "distilbert" else "intermediate_size": 3 * width},
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForSequenceClassification.from_config(config)
    with torch.no_grad():
        change(model)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Classifier(folder)


def float_logits(scorer):
    with torch.no_grad():
        rows = [scorer.encoder.forward([tokens]) for tokens in scorer.encoder.tokens(TEXTS)]
    return torch.cat(rows).cpu().numpy()


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(
    params=[*((kind, 64) for kind in PACKED + UNPACKED), ("bert", 22)], ids="{0[0]}-{0[1]}".format
)
def scorer(request, tmp_path):
    kind, width = request.param
    made = classifier(tmp_path, kind, width)
    assert can_pack(made.encoder.model) == (kind in PACKED and width == 64)
    return made


def test_no_bit_depends_on_the_batch_its_order_or_the_threads(scorer):
    logits = scorer.inference.logits
    alone = np.concatenate([logits([text]) for text in TEXTS])
    for threads in (1, 2, 5):
        torch.set_num_threads(threads)
        order = Random(threads).sample(range(len(TEXTS)), len(TEXTS))
        assert np.array_equal(logits([TEXTS[at] for at in order]), alone[order])


@needs_integers
def test_integers_come_close_to_floats_and_leave_the_encoder_as_it_was(scorer):
    expected, pushes = float_logits(scorer), scorer.pushes(TEXTS[3:4], ["joy"])
    errors = scorer.inference.logits(TEXTS) - expected
    assert scorer.inference.quantised
    assert 0 < errors.std() < 0.15 * expected.std(axis=0).mean()
    assert np.array_equal(float_logits(scorer), expected)
    assert np.array_equal(scorer.pushes(TEXTS[3:4], ["joy"]), pushes)


@needs_integers
@pytest.mark.parametrize("bias", [True, False])
def test_the_greatest_products_are_not_clipped_and_no_input_is_too_small(bias):
    signs = torch.tensor([[1.0, 1], [-1, -1], [1, -1], [0, 0]]).repeat(1, 384)
    linear = torch.nn.Linear(768, 4, bias=bias).requires_grad_(False)
    linear.weight[:] = signs
    torch.testing.assert_close(IntegerLinear(linear)(signs), linear(signs))
    assert IntegerLinear(linear)(signs[:0]).shape == (0, 4)


@needs_integers
def test_a_model_that_integers_would_spoil_keeps_its_floats(tmp_path, caplog):
    def add_a_huge_activation(model):
        model.classifier.weight *= 5
        for layer in model.bert.encoder.layer:
            layer.intermediate.dense.bias[0] = 1e4
            layer.output.dense.weight[:, 0] = 0

    scorer = classifier(tmp_path, change=add_a_huge_activation)
    assert np.array_equal(scorer.inference.logits(TEXTS), float_logits(scorer))
    assert "Quantising would change the encoder's scores" in caplog.text


@needs_integers
def test_a_torch_without_the_integer_operations_uses_floats(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(torch.ops, "onednn", object())
    scorer = classifier(tmp_path)
    assert np.array_equal(scorer.inference.logits(TEXTS), float_logits(scorer))
    assert "cannot be quantised" in caplog.text


def test_another_processor_uses_floats_under_the_same_name(tmp_path, monkeypatch):
    usual = classifier(tmp_path)
    usual.score(TEXTS)
    monkeypatch.setattr(inference, "can_quantise", lambda device: False)
    other = Classifier(tmp_path)
    expected = float_logits(other)
    torch.set_num_threads(3)
    assert np.array_equal(other.inference.logits(TEXTS), expected)
    assert other.name == usual.name


def test_scoring_leaves_the_number_of_threads_as_it_was(tmp_path):
    torch.set_num_threads(3)
    classifier(tmp_path).score(TEXTS)
    with ThreadPoolExecutor(1) as later:
        assert torch.get_num_threads() == later.submit(torch.get_num_threads).result() == 3
