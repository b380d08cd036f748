"""How today's settings differ from those that the stored results were made with."""

from collections.abc import Iterable

from msgspec.structs import replace

from moodtide.project import ProjectFolder
from producers.sources.values import storable
from schemas.settings.project import AnalysisSettings
from schemas.settings.watches import Watch
from streams.store.generations import Generation
from streams.store.watch_lists import WatchFile, WatchList

_BETTER_MODEL = "the built-in emotion model is a newer one"
_OF_A_WATCH = "the watch "
_VOCABULARY = {
    "segmenter": "the segmenter has changed",
    "dictionary": "the dictionary has changed",
    "stop_words": "the stop words have changed",
    "muted_hashtags": "the muted hashtags have changed",
}


def watch_file(project: ProjectFolder) -> WatchFile:
    settings, owner = project.settings, storable(str(project.settings_file))
    return WatchFile(owner, settings.analysis.watches, not settings.clickhouse.url)


def watches_for(project: ProjectFolder, generation: Generation) -> WatchList:
    """Today's, beside those of the generation that other settings files have written."""
    file, stored = watch_file(project), generation.watch_list
    return stored.next(file.changes(stored, insist=True), file.owner)


def settings_for(project: ProjectFolder, generation: Generation) -> AnalysisSettings:
    return replace(project.settings.analysis, watches=watches_for(project, generation).watches)


def differences(generation: Generation, today: AnalysisSettings, model: str) -> list[str]:
    """A phrase for each. `model` names the one that today's settings choose."""
    stored = generation.analysis
    found = []
    if stored.timezone != today.timezone:
        found.append(f"the time zone was {stored.timezone}")
    # A small model is kept in the tables, so its file may move. An encoder is read from its place.
    moved = stored.emotion.scorer != today.emotion.scorer and not model.startswith("small-")
    if generation.model != model and stored.emotion.scorer == today.emotion.scorer == "builtin":
        found.append(_BETTER_MODEL)
    elif generation.model != model or moved:
        found.append(f"the emotion model was {stored.emotion.scorer} ({generation.model})")
    if stored.emotion.smoothing != today.emotion.smoothing:
        found.append("the smoothing has changed")
    found += [
        phrase
        for key, phrase in _VOCABULARY.items()
        if getattr(stored.vocabulary, key) != getattr(today.vocabulary, key)
    ]
    found += watch_differences(stored.watches, today.watches)
    # A page carries its rule, so a site that was added or removed since changes nothing stored.
    found += [
        f"the rule of the source {name!r} has changed"
        for name in sorted(stored.rules.keys() & today.rules.keys())
        if stored.rules[name] != today.rules[name]
    ]
    return found


def watch_differences(stored: Iterable[Watch], today: Iterable[Watch]) -> list[str]:
    before, now = ({watch.name: watch for watch in watches} for watches in (stored, today))
    found = []
    for name in sorted(before.keys() | now.keys()):
        if before.get(name) != now.get(name):
            change = "is new" if name not in before else "has changed" if name in now else "is gone"
            found.append(f"{_OF_A_WATCH}{name!r} {change}")
    return found


def advice(found: list[str]) -> str:
    sentences = []
    if watches := [phrase for phrase in found if phrase.startswith(_OF_A_WATCH)]:
        sentences.append(
            f"The watches no longer match the stored results: {'; '.join(watches)}. "
            "Run `moodtide watch apply` to apply them."
        )
    if settings := [phrase for phrase in found if phrase not in (_BETTER_MODEL, *watches)]:
        sentences.append(
            f"The settings no longer match the stored results: {'; '.join(settings)}. "
            "Run `moodtide replay` to apply them."
        )
    if _BETTER_MODEL in found:
        sentences.append(
            "A better emotion model is waiting. This project keeps its own until `moodtide replay` "
            "scores every document with the new one."
        )
    return " ".join(sentences)
