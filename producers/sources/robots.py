"""What each origin's robots.txt allows."""

from protego import Protego

AGENT = "Moodtide"
KEEP_SECONDS = 86_400  # as RFC 9309 advises


class Robots:
    def __init__(self) -> None:
        self._rules: dict[str, tuple[Protego, float]] = {}

    def learn(self, origin: str, text: str, now: float) -> None:
        self._rules[origin] = (Protego.parse(text), now)

    def knows(self, origin: str, now: float) -> bool:
        return origin in self._rules and now < self._rules[origin][1] + KEEP_SECONDS

    def forbids(self, origin: str, url: str) -> bool:
        return origin in self._rules and not self._rules[origin][0].can_fetch(url, AGENT)

    def delay(self, origin: str) -> float:
        if origin not in self._rules:
            return 0
        return min(self._rules[origin][0].crawl_delay(AGENT) or 0, KEEP_SECONDS)
