"""Brings a cluster's topics, tables and dashboard views up to this release."""

from moodtide.project import ProjectFolder
from moodtide.runtime.pipeline import Pipeline, topics_of
from moodtide.terminal import say, warn
from streams.store.migrations import define_dashboard_views


def migrate_project(project: ProjectFolder) -> None:
    with Pipeline.open(project) as pipeline:
        generation = pipeline.ready()
        define_dashboard_views(pipeline.catalogue.database)
        say(f"The topics and tables are up to date. Generation {generation.number} is live.")
        pipeline.warn_of_drift(generation)
        topics = topics_of(pipeline.settings.kafka, generation)
        for warning in pipeline.retry(lambda: pipeline.admin.replica_warnings(topics)):
            warn(warning)
