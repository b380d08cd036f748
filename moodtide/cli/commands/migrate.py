"""`moodtide migrate`"""

from pathlib import Path

import click

from moodtide.actions.migrating import migrate_project
from moodtide.alerts.routing import check_routes
from moodtide.project import ProjectFolder


@click.command()
@click.pass_obj
def command(folder: Path | None) -> None:
    """Create or upgrade the topics, tables and Grafana's views, and apply the log's retention."""
    project = ProjectFolder.open(folder)
    check_routes(project.settings)
    migrate_project(project)
