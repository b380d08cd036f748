"""Runs the command line as a user does."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from click.testing import CliRunner

from moodtide.cli import main


@dataclass
class Moodtide:
    """The commands of one project folder. With `cluster_env`, they use the tests' services."""

    folder: Path
    env: dict = field(default_factory=dict)

    def command(self, *args):
        return [sys.executable, "-m", "moodtide", "-C", str(self.folder), *map(str, args)]

    def __call__(self, *args, status=0, stdin=""):
        done = subprocess.run(
            self.command(*args),
            env=os.environ | self.env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def inline(self, *args, status=0, **more_env):
        """Runs in this process, which saves a second. Not for roles, which take over a process."""
        words = ["-C", str(self.folder), *map(str, args)]
        done = CliRunner().invoke(main, words, env=self.env | more_env, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    def rows(self, *args):
        return json_lines(self.inline(*args, "--format", "jsonl").stdout)

    def start(self, *args, **options):
        """The caller ends it."""
        return subprocess.Popen(self.command(*args), env=os.environ | self.env, **options)

    def configure(self, toml):
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "moodtide.toml").write_text(toml, encoding="utf-8")


def json_lines(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


def write_rows(path, rows):
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def eventually(condition, seconds=120):
    """Returns the first true value. The deadline only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while True:
        asked_at = time.monotonic()
        if value := condition():
            return value
        assert asked_at < deadline, "the condition never held"
        # A costly condition is asked less often, since it takes CPU from what it waits for.
        time.sleep(min(0.1 + 10 * (time.monotonic() - asked_at), 0.5))
