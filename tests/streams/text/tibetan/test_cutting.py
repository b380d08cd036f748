import gzip
import json
import random
import re

import pytest

from benchmarks.tibetan import agreement, cut
from moodtide.training.segmented_files import Segmented, read_segmented
from schemas.formats.folding import simplify
from streams.text import tibetan
from streams.text.language import language_of
from tests import ROOT

PAGE = (ROOT / "docs/tibetan.md").read_text(encoding="utf-8")
EARTHQUAKE = "ས་ཡོམ"


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("བལ་ཡུལ་དུ་ས་ཡོམ་ཆེན་པོ་བྱུང་།", "བལ་ཡུལ དུ ས་ཡོམ ཆེན་པོ བྱུང །"),
        ("སློབ་གྲྭའི་དགེ་རྒན", "སློབ་གྲྭ འི དགེ་རྒན"),
        ("སློབ་མས་དཔེ་མཛོད་ཁང་དུ་ཕྱིན", "སློབ་མ ས དཔེ་མཛོད་ཁང དུ ཕྱིན"),
        ("ཁོང་ལྷ་སར་ཕེབས", "ཁོང ལྷ་ས ར ཕེབས"),
        ("རྒྱ་གར་གྱི་ཆོས་ལུགས", "རྒྱ་གར གྱི ཆོས་ལུགས"),
        ("ཚེས་༢༥་ཉིན༼བོད༽", "ཚེས ༢༥ ཉིན ༼ བོད ༽"),
        ("ས་ཡོམའི་", "ས་ཡོམ འི"),
        ("་", ""),
        ("", ""),
    ],
)
def test_words(run, words):
    assert tibetan.cut(run) == words.split()


@pytest.mark.parametrize("end", ["", "་", "།", "་།", "\u0f0c།", "་་་", "༎", " 地震", "Nepal"])
def test_a_word_is_spelt_the_same_whatever_follows(end):
    assert list(filter(tibetan.is_term, cut(simplify(EARTHQUAKE + end)))) == [EARTHQUAKE]


@pytest.mark.parametrize(
    ("run", "word"),
    [
        ("ནམ་མཁའི་", "ནམ་མཁའ"),
        ("ནམ་མཁའ།", "ནམ་མཁའ"),
        ("བྱ་དགའི་", "བྱ་དགའ"),
        ("མི་མང་", "མི་མང"),
        ("སློབ་གྲྭའི་", "སློབ་གྲྭ"),
    ],
)
def test_a_headword_has_the_letter_that_a_particle_displaced(run, word):
    assert tibetan.headword(tibetan.cut(run)[0]) == word


@pytest.mark.parametrize("seed", range(3))
def test_any_run_keeps_all_but_its_tshegs_in_order(seed):
    dice = random.Random(seed)
    units = [*map(chr, range(0xF00, 0x1000)), *["་", "་", "ས", "ར", "འི", "པ", "བོད་"] * 60]
    for _ in range(500):
        run = "".join(dice.choices(units, k=dice.randrange(30)))
        words = tibetan.cut(run)
        assert "".join(words).replace("་", "") == run.replace("་", "")
        assert all(word and word == word.strip("་") for word in words)


@pytest.mark.parametrize("unit", ["ཀ", "ཀ་", "པའི་", "འི", "་ ", "ཊ", "\u0f72", "༡"], ids=ascii)
def test_a_long_run_is_cut_to_its_end(unit):
    """At this length, a step that takes quadratic time runs into the suite's time-out."""
    words = cut(simplify(unit * (200_000 // len(unit)) + "།བོད"))
    assert list(filter(tibetan.is_term, words))[-1] == "བོད"


@pytest.mark.parametrize(
    "words",
    [
        "འི ས ར ཀྱིས ནས དང རྣམས མ་ཟད ལགས",
        "ཡིན མ་ཡིན་པ ཡོད་འདུག ཡོད་སྟབས བྱེད་བཞིན་པ གནང་རྒྱུ གསུངས་དོན",
        "ང་ཚོ ཁྱེད་རང་ཚོ དེ་དག འདི་ལྟ་བུ ཁོས",
        "༢༠༡༥ གཅིག དང་པོ གཉིས་པ བཅོ་ལྔ ཉི་ཤུ་རྩ་ལྔ སོ་གཉིས སུམ་ཅུ ཆིག་སྟོང ཁྲི་ཕྲག ས་ཡ",
        "ཕྱི་ལོ ཚེས ཟླ་འདི ཟླ་བཞི་པ ཆུ་ཚོད ཁ་སང གཟའ་སྤེན་པ",
        "། ༄ ༼ ཀ \u0f72\u0f80",
    ],
    ids=["particles", "verbs", "pronouns", "numbers", "dates", "marks"],
)
def test_grammar_numbers_and_dates_are_no_terms(words):
    assert list(filter(tibetan.is_term, words.split())) == []


def test_a_word_that_only_holds_a_stop_word_is_a_term():
    words = "བོད ཆུ མི་མང ནང་པ ལས་བྱེད ལོ་གསར ལོ་རྒྱུས ཁོང་ཁྲོ ཁྲི་པ གཅིག་སྒྲིལ དོན་གྲུབ ས་གནས"
    assert [word for word in words.split() if not tibetan.is_term(word)] == []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("ས་ཡོམ", "bo"),
        ("Xu Yong གྱིས་པར་དེབ《底片》བཏོན།", "bo"),
        ("The word for an earthquake in the news from Nepal is ས་ཡོམ", "und"),
        ("尼泊尔发生地震 ས་ཡོམ", "zh"),
    ],
)
def test_mixed_text_has_the_language_of_most_of_it(text, language):
    assert language_of(simplify(text)) == language


def test_agreement_counts_words_by_their_place():
    found = agreement([Segmented("2015 སློབ་གྲྭའི་དགེ་རྒན།", ["སློབ", "གྲྭ", "འི", "དགེ་རྒན"])])
    assert (found.precision, found.recall, found.f1) == (2 / 3, 2 / 4, 4 / 7)


def test_f1_on_news_that_it_never_saw(data):
    f1 = agreement(read_segmented(data / "tibetan/segmented_news_dev.jsonl.gz")).f1
    assert f1 >= 0.90
    assert f"{f1:.3f}" in PAGE


def test_the_earthquake_is_one_word_wherever_the_news_has_it(data):
    with gzip.open(data / "tibetan/news_2015_spring.jsonl.gz") as lines:
        texts = [simplify(f"{row['title']}\n{row['text']}") for row in map(json.loads, lines)]
    reports = [text for text in texts if EARTHQUAKE in text]
    assert len(reports) > 5
    for text in reports:
        assert cut(text).count(EARTHQUAKE) == len(re.findall(EARTHQUAKE, text))
