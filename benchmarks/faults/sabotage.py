"""The command line with a worker that acknowledges before it writes. The harness must catch it."""

from collections.abc import Sequence

from moodtide.cli import main
from streams.agents.enrich import EnrichAgent
from streams.agents.faust_adapter import Record

_handle = EnrichAgent.handle


async def _acknowledge_first(self: EnrichAgent, events: Sequence[Record]) -> None:
    await self.acknowledge(events)
    await _handle(self, events)


if __name__ == "__main__":
    EnrichAgent.handle = _acknowledge_first  # type: ignore[method-assign]
    main(prog_name="moodtide")
