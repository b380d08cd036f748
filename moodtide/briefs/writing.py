"""Has a model write a section of a report. Whatever goes wrong, a section comes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from msgspec.structs import replace

from moodtide.briefs.checking import Analysis, checked
from moodtide.briefs.dossier import Dossier
from moodtide.briefs.endpoint import Endpoint
from moodtide.briefs.failures import UnwrittenError
from moodtide.briefs.prompt import Message, messages_for
from moodtide.project import ProjectFolder
from moodtide.queries.digest.rows import Digest
from moodtide.report.blocks import Block, Heading, Paragraph, Run, Section, note, plain, warning
from moodtide.report.quotations import quotation
from moodtide.wording import Wording
from schemas.errors import InputError


class Written(NamedTuple):
    section: Section
    failure: UnwrittenError | None = None


@dataclass(frozen=True)
class Question:
    """It can be read in full before it is sent."""

    endpoint: Endpoint
    dossier: Dossier

    @classmethod
    def of(
        cls, project: ProjectFolder, digest: Digest, language: str, most_seconds: float = 900
    ) -> "Question":
        check_is_on(project)
        if not digest.now.documents:
            raise InputError("There is no post in this report to write about.")
        settings = project.settings.briefs
        settings = replace(settings, timeout_seconds=min(settings.timeout_seconds, most_seconds))
        return cls(Endpoint(settings, project.folder), Dossier.of(digest, language))

    @cached_property
    def messages(self) -> list[Message]:
        return messages_for(self.dossier)

    @property
    def seal(self) -> str:
        """It changes with anything that would be sent, and with where it would go."""
        address = self.endpoint.settings.endpoint.encode()
        return sha256(address + b"\n" + self.endpoint.body(self.messages)).hexdigest()

    def send(self) -> Written:
        say = self.dossier.say
        try:
            analysis = checked(self.endpoint.ask(self.messages), self.dossier)
        except UnwrittenError as failure:
            excuse = warning(say.sentences(why_not(say, failure), say("written.unaffected")))
            return Written(Section("written", say("written.title"), [excuse]), failure)
        return Written(Section("written", say("written.title"), list(self._blocks(analysis))))

    def _blocks(self, analysis: Analysis) -> Iterator[Block]:
        say, facts, posts = self.dossier.say, self.dossier.facts, self.dossier.posts
        yield warning(say("written.label", model=self.endpoint.settings.model))
        for topic, points in analysis.topics.items():
            yield Heading([Run(say(f"written.{topic}"))], 2)
            for point in points:
                yield plain(point.text)
                cited = (facts[name] for name in point.cites if name in facts)
                yield from (Paragraph([Run(fact)], "bullet") for fact in cited)
                yield from (quotation(say, posts[name]) for name in point.cites if name in posts)
        if analysis.dropped:
            yield note(say("written.dropped", sentences=say.count("sentences", analysis.dropped)))


def check_is_on(project: ProjectFolder) -> None:
    if not project.settings.briefs.url:
        raise InputError(
            "No language model is set. Choose one under Reports in the page, or under [briefs] in "
            "moodtide.toml."
        )


def why_not(say: Wording, failure: UnwrittenError) -> str:
    return say("written.none", why=say(f"unwritten.{failure.reason}", status=failure.status))
