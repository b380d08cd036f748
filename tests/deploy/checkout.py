"""A copy of deploy/, set up as its docs say, and read as Compose reads it."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests import ROOT

VARIABLE = re.compile(r"\$\{(?P<name>\w+):(?P<kind>[-?])(?P<otherwise>[^${}]*)\}")


@dataclass(frozen=True)
class Checkout:
    folder: Path

    @classmethod
    def copy_to(cls, root):
        developers_own = shutil.ignore_patterns(".env", "project", "compose.override.yaml")
        for part in ("deploy", "moodtide/templates"):
            shutil.copytree(ROOT / part, root / part, ignore=developers_own)
        checkout = cls(root / "deploy")
        checkout.set_up()
        return checkout

    def set_up(self):
        subprocess.run([self.folder / "setup.sh"], check=True, capture_output=True)

    @property
    def variables(self):
        lines = (self.folder / ".env").read_text().splitlines()
        return dict(line.split("=", 1) for line in lines if not line.startswith("#"))

    @property
    def services(self):
        variables = self.variables

        def value(match):
            assert match["name"] in variables or match["kind"] == "-", match[0]
            return variables.get(match["name"], match["otherwise"])

        text = (self.folder / "compose.yaml").read_text()
        while VARIABLE.search(text):  # the innermost first
            text = VARIABLE.sub(value, text)
        return yaml.safe_load(text)["services"]
