"""`moodtide migrate`"""

from pathlib import Path

import click

from moodtide.alerts.routing import check_routes
from moodtide.project import ProjectFolder
from moodtide.runtime.drift import advice
from moodtide.runtime.pipeline import Pipeline
from moodtide.terminal import say, warn
from streams.store.migrations import define_dashboard_views


@click.command()
@click.pass_obj
def command(folder: Path | None) -> None:
    """Create or upgrade the topics, tables and Grafana's views, and apply the log's retention."""
    project = ProjectFolder.open(folder)
    check_routes(project.settings)
    with Pipeline.open(project) as pipeline:
        generation = pipeline.ready()
        define_dashboard_views(pipeline.catalogue.database)
        say(f"The topics and tables are up to date. Generation {generation.number} is live.")
        if found := pipeline.differences(generation):
            warn(advice(found))
