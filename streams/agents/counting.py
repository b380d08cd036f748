"""The counting agent: it counts the blocks of its days, then passes the notices to the word agent.

Its notices are keyed by day, so a watch's counting has as many owners as there are workers.
"""

from collections.abc import Sequence

from streams.agents.faust_adapter import Record
from streams.agents.notices import notices_of_counted, touched_in
from streams.agents.windows import WindowAgent, notices_in
from streams.watches.changes import Change


class CountingAgent(WindowAgent):
    def changes(self, records: Sequence[Record]) -> list[Change]:
        """Blocks have no versions."""
        touched = touched_in(notices_in(records))
        return [Change(watch, buckets, 0) for watch, buckets in touched.items() if buckets]

    async def pass_on(self, records: Sequence[Record]) -> None:
        agents = self._generation.subscriptions(self._kafka)
        await self.publish(list(notices_of_counted(notices_in(records), agents)))
