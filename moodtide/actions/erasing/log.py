"""Rewrites the log, and keeps ClickHouse's record of the imports in step with it."""

from functools import partial

from rich.progress import Progress

from moodtide.actions.erasing.leftovers import Leftovers
from moodtide.actions.erasing.local_log import edit_local_log
from moodtide.actions.erasing.messages import Messages
from moodtide.actions.erasing.remote_log import move_remote_log
from moodtide.runtime.pipeline import Pipeline
from streams.store import erased_imports, sweeping
from streams.store.imports import all_imports


def spent_runs(pipeline: Pipeline) -> frozenset[str]:
    """The imports that every generation leaves out, so that nothing can bring them back."""
    first, *others = pipeline.retry(pipeline.catalogue.kept).values()
    return first.withdrawn.intersection(*(one.withdrawn for one in others))


def rewrite_log(pipeline: Pipeline, messages: Messages, progress: Progress) -> list[str]:
    """Returns what is still pending.

    While a renamed import's pages may have either name, it is on record under both.
    """
    project, leftovers = pipeline.catalogue.database, messages.leftovers
    renamed = _renamed_runs(pipeline, leftovers)
    pipeline.retry(partial(erased_imports.copy_receipts, project, renamed))
    if pipeline.project.settings.kafka.servers:
        pending, is_done = move_remote_log(pipeline, messages, progress)
    else:
        edit_local_log(pipeline, messages, progress)
        pending, is_done = [], True
    if is_done and (renamed or leftovers.spent):
        for generation in pipeline.retry(pipeline.catalogue.kept).values():
            pipeline.retry(partial(erased_imports.rename_letters, generation.database, renamed))
            pipeline.retry(partial(sweeping.remove_old_parts, generation.database, ["rejections"]))
        pipeline.retry(partial(erased_imports.forget, project, {*renamed, *leftovers.spent}))
    return pending + messages.pending()


def _renamed_runs(pipeline: Pipeline, leftovers: Leftovers) -> dict[str, str]:
    imports = pipeline.retry(partial(all_imports, pipeline.catalogue.database))
    runs = {one.run: leftovers.names(one.file, one.run)[1] for one in imports}
    return {old: new for old, new in runs.items() if new != old}
