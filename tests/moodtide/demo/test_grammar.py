from random import Random

import pytest

from moodtide.demo.grammar import compose


def outcomes(template, **slots):
    rng = Random(0)
    return {compose(template, slots, rng) for _ in range(200)}


def test_slots_and_choices_nest():
    assert outcomes("{很{mood}|}。", mood=["好", "{糟|差}"]) == {"很好。", "很糟。", "很差。", "。"}


def test_only_a_capitalised_slot_keeps_its_value():
    assert outcomes("{Pet}{Pet}", Pet=["{猫|狗}"]) == {"猫猫", "狗狗"}
    assert outcomes("{pet}{pet}", pet=["猫", "狗"]) == {"猫猫", "猫狗", "狗猫", "狗狗"}


def test_an_open_brace_is_refused():
    with pytest.raises(ValueError, match="never closed"):
        outcomes("{猫|狗")
