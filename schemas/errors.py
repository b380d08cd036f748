"""The failures that are not bugs.

MoodtideError          shown to the user as one message that says what to do
├── SettingsError      a setting is wrong; names the key
├── InputError         a file or an argument is wrong
├── BadPageError       a page or message can never be read; it becomes a dead letter
└── ServiceError       Kafka or ClickHouse refuses us, or cannot be started
    └── ServiceAwayError   busy or absent; roles wait and try again

Any other exception is a bug: it ends the process, and the supervisor starts it again.
"""

from typing import Literal, Self, get_args

Service = Literal["Kafka", "ClickHouse"]
SERVICES: tuple[Service, ...] = get_args(Service)


class MoodtideError(Exception):
    pass


class SettingsError(MoodtideError):
    pass


class InputError(MoodtideError):
    pass


class BadPageError(MoodtideError):
    pass


class ServiceError(MoodtideError):
    pass


class ServiceAwayError(ServiceError):
    def __init__(self, service: Service, message: str) -> None:
        super().__init__(message)
        self.service = service

    def __reduce__(self) -> tuple[type[Self], tuple[Service, str]]:
        """A process pool pickles the error that it passes back."""
        return type(self), (self.service, str(self))
