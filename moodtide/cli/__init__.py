"""The command line. Start at `querying`, which makes a command of any query.

A command's module is imported only when it is run, to keep start-up quick.
"""

import atexit
import gc
import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from moodtide.queries import catalog
from schemas.errors import MoodtideError

COMMANDS = {
    "Start": {
        "demo": "Crawl a bundled practice site and show the results.",
        "init": "Write a commented moodtide.toml.",
        "run": "Run every role on this machine.",
        "import": "Import posts from CSV, Excel or JSON files.",
        "watch": "Add, edit, remove and list watches.",
    },
    "Results": {
        "today": "Set each watch against its usual level.",
        "events": "List the events, and say what happened in each.",
        "event": "Tell one event in full.",
        "trend": "Show volume, polarity and emotions over time.",
        "mood": "Show the emotions' shares over a whole range.",
        "regions": "Show volume and feeling by province.",
        "compare": "Put watches, platforms or periods side by side.",
        "turns": "List the turning points, and explain them.",
        "similar": "Find past episodes like a range, or which watch leads.",
        "hot": "Rank the top or rising words, or hashtags.",
        "stories": "Group a range's rising words into stories.",
        "viewpoints": "List what people are saying, and how many.",
        "word": "Show one word's history, companions and posts.",
        "posts": "List documents, the newest or the most salient.",
        "export": "Write documents or results to a data file.",
        "report": "Write one HTML file on a watch, to send on.",
        "suggest": "Suggest words to add to a watch, or to keep out.",
        "audit": "Check a watch's shares against your own labels.",
        "status": "Show sources, gaps, nodes, lag and dead letters.",
        "mcp": "Give an assistant the read-only queries.",
    },
    "Change the past": {
        "replay": "Reprocess the log with today's settings and model.",
        "erase": "Remove documents from the results for good.",
    },
    "Keep it safe": {
        "backup": "Write a local project to one archive.",
        "restore": "Make a project from a backup.",
    },
    "Without services": {
        "analyze": "Segment and score texts, one a line.",
        "parse": "Print the documents in a saved response.",
        "train": "Fit an emotion model to labelled files.",
        "evaluate": "Measure an emotion model on a labelled file.",
        "train-meanings": "Distil the word vectors that group viewpoints.",
        "train-tibetan": "Fit the Tibetan segmenter to texts with their words.",
    },
    "Roles, for a cluster": {
        "migrate": "Create or upgrade the topics and tables.",
        "scheduler": "Run the one scheduler.",
        "crawler": "Run a crawler node.",
        "feeder": "Import from the folders and the inbox topic.",
        "worker": "Run the Faust agents.",
        "web": "Serve the page and the JSON API.",
        "alert": "Send alerts, or test their routes.",
    },
}
_MODULES = {"import": "import_"}


def _sections() -> dict[str, dict[str, str]]:
    """A query that `COMMANDS` does not place is a command all the same."""
    results = COMMANDS["Results"]
    others = {name: catalog.summary(name) for name in catalog.names() if name not in results}
    return COMMANDS | {"Results": results | others}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in _sections().values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = f"moodtide.cli.commands.{_MODULES.get(cmd_name, cmd_name)}".replace("-", "_")
        if not find_spec(module):
            from moodtide.cli.querying import plain_command

            return plain_command(catalog.find(cmd_name))
        command: click.Command = import_module(module).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for heading, summaries in _sections().items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), text) for name, text in summaries.items()])

    def invoke(self, ctx: click.Context) -> Any:
        # numpy's arrays here are small, and idle BLAS threads spin on the cores of other roles.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        atexit.register(gc.freeze)  # a last collection would take a tenth of a short command
        try:
            return super().invoke(ctx)
        except MoodtideError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The project folder, if not the current one.",
)
@click.version_option(package_name="moodtide")
@click.pass_context
def main(ctx: click.Context, folder: Path | None) -> None:
    """Follow how people feel about a topic on Weibo and in the news, and when that turned."""
    ctx.obj = folder
