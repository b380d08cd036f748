import re

import pytest
from click.testing import CliRunner

from moodtide.cli import main
from schemas.settings.fields import Section
from schemas.settings.loading import load_settings
from schemas.settings.project import Settings
from tests import ROOT

EXAMPLE_LINE = re.compile(r"^# (?=\[|\w+ = )", re.MULTILINE)
DOCS = ROOT / "docs"


def init(folder):
    return CliRunner().invoke(main, ["-C", str(folder), "init"], catch_exceptions=False)


@pytest.fixture
def template(tmp_path):
    init(tmp_path)
    return (tmp_path / "moodtide.toml").read_text("utf-8")


def load(folder, text):
    (folder / "moodtide.toml").write_text(text, encoding="utf-8")
    return load_settings(folder, {})


def test_it_makes_the_folder_and_a_file_that_changes_no_default(tmp_path):
    folder = tmp_path / "新 项目" / "舆情"
    result = init(folder)
    assert (result.exit_code, result.stdout) == (0, "")
    assert [path.name for path in folder.iterdir()] == ["moodtide.toml"]
    assert repr(load_settings(folder, {})) == repr(Settings())


def test_it_leaves_a_file_alone_even_a_broken_one(tmp_path):
    (tmp_path / "moodtide.toml").write_text("mine = ")
    result = init(tmp_path)
    assert (result.exit_code, (tmp_path / "moodtide.toml").read_text()) == (1, "mine = ")
    assert "moodtide.toml exists" in result.stderr


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    result = init(tmp_path / "file" / "project")
    assert result.exit_code == 1
    assert "Cannot write" in result.stderr


def test_all_the_examples_load_together(template, tmp_path):
    settings = load(tmp_path, EXAMPLE_LINE.sub("", template))
    assert [source.name for source in settings.sources] == [
        "daily",
        "phone-search",
        "collected",
        "sent",
    ]
    assert settings.sources[0].rule.list_pattern == r"/list/\d+\.html$"
    assert (settings.watches[0].none, settings.kafka.retention_days) == (("抽奖",), 90)
    assert not settings.sources[1].permitted


def test_each_example_loads_alone_and_changes_something(template, tmp_path):
    examples = [block for block in template.split("\n\n") if EXAMPLE_LINE.search(block)]
    assert len(examples) >= 7
    for example in examples:
        settings = load(tmp_path, template.replace(example, EXAMPLE_LINE.sub("", example)))
        assert repr(settings) != repr(Settings())


def sections(base=Section):
    for section in base.__subclasses__():
        yield section
        yield from sections(section)


def test_every_setting_is_in_the_docs():
    text = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    ours = [section for section in sections() if section.__module__.startswith("schemas.")]
    keys = {key for section in ours for key in section.__struct_fields__}
    assert {key for key in keys if not re.search(rf"[`.\[]{key}[`\]]|\b{key} =", text)} == set()
