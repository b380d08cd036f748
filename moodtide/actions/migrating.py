"""Brings a cluster's topics, tables and dashboard views up to this release."""

from moodtide.project import ProjectFolder
from moodtide.runtime.pipeline import Pipeline
from moodtide.terminal import say
from streams.store.migrations import define_dashboard_views


def migrate_project(project: ProjectFolder) -> None:
    with Pipeline.open(project) as pipeline:
        generation = pipeline.ready()
        define_dashboard_views(pipeline.catalogue.database)
        say(f"The topics and tables are up to date. Generation {generation.number} is live.")
        pipeline.warn_of_drift(generation)
