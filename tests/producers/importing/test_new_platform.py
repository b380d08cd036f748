"""A new platform is one new file."""

import shutil
import subprocess
import sys
from importlib.resources import files

import pytest

from tests.support.commands import json_lines

PROFILE = """
from producers.sources.platforms.profile import Platform, Shape, posts

COLUMNS = posts(id="topic_no", posted_at="made", text="words")
SHAPE = Shape(COLUMNS, signs={"topic_no": "", "made": ""})
PLATFORM = Platform("douban", aliases=["豆瓣"], shapes=[SHAPE])
"""


@pytest.mark.long
def test_its_exports_import_with_no_flags(tmp_path):
    shutil.copytree(files("producers"), tmp_path / "producers")
    (tmp_path / "producers/sources/platforms/douban.py").write_text(PROFILE, "utf-8")
    (tmp_path / "topics.csv").write_text("topic_no,made,words\n731,1786000000,好看\n", "utf-8")
    command = [sys.executable, "-m", "moodtide", "import", "--dry-run", "topics.csv"]
    # The child that checks the rows must find the copy too.
    done = subprocess.run(
        command, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)}, capture_output=True, check=True
    )
    (row,) = json_lines(done.stdout.decode())
    assert (row["id"], row["platform"], row["text"]) == ("douban:post:731", "douban", "好看")
