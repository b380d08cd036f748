"""moodtide.toml as people save it."""

import pytest

from schemas.errors import SettingsError
from schemas.settings.loading import load_settings

WATCH = '[[watches]]\nname = "咖啡 café"\nany = ["咖啡"]\n'


@pytest.mark.parametrize("pasted", ["咖啡\xa0café", "咖啡 cafe\u0301"])
def test_a_pasted_name_is_the_typed_one(save, pasted):
    path = save(WATCH.replace("咖啡 café", pasted), "moodtide.toml")
    assert load_settings(path.parent, {}).watches[0].name == "咖啡 café"


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("moodtide.toml", f"```toml\n{WATCH}```\n", "Remove the lines of ```"),
        ("moodtide.toml.txt", WATCH, "rename it to moodtide.toml"),
        ("Moodtide.TOML.txt", WATCH, "rename it to moodtide.toml"),
    ],
)
def test_a_slip_is_named(save, name, content, advice):
    with pytest.raises(SettingsError, match=advice):
        load_settings(save(content, name).parent, {})
