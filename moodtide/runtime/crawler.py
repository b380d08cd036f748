"""The crawler role: connects to Kafka, and runs one node."""

import gc
import os
import socket

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from moodtide.runtime.roles import exit_when_stuck, role
from producers.crawler.node import run_node


def run_crawler(
    project: ProjectFolder, name: str | None, concurrency: int | None, quiet: bool
) -> None:
    name = name or f"{socket.gethostname()}-{os.getpid()}"
    with (
        role(name, quiet, project.settings.monitoring) as stop,
        connected(project, kafka=True) as settings,
    ):
        exit_when_stuck()
        gc.freeze()  # or each full collection would go through every module again
        run_node(settings, project.folder, name, concurrency or settings.crawl.concurrency, stop)
