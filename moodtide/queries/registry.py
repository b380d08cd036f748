"""A query is a typed request, a typed row and one function. Every front end asks through here."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import msgspec

from moodtide.queries.caveats import coverage_warnings
from moodtide.queries.request import Option, Request, options_of
from moodtide.queries.results import Results
from streams.core.grid import Span

# In the annotation of a row's field, it leaves the field out of CSV and other flat tables.
JSON_ONLY = msgspec.Meta(extra={"flat": False})


class Row(msgspec.Struct, frozen=True, kw_only=True):
    """Its fields are the keys that users see, so a release may add one but never removes one."""

    @classmethod
    def columns(cls) -> dict[str, Any]:
        """The names and types of its fields in a flat table."""
        return {
            one.name: one.type
            for one in msgspec.structs.fields(cls)
            if JSON_ONLY not in getattr(one.type, "__metadata__", ())
        }


RowT = TypeVar("RowT", bound=Row, covariant=True)


@dataclass
class Answer(Generic[RowT]):
    row_type: type[RowT]
    rows: Iterable[RowT] = ()  # they may be made as they are read, and can then be read once
    span: Span | None = None  # the range that was answered, where the request left it open
    warnings: list[str] = field(default_factory=list)  # why it may mislead
    watches: Sequence[str] | None = None  # whose gaps bear on it, if not just the request's
    count: Callable[[], int] | None = None  # the most rows, where that is quicker than reading them
    # What to tell a person who has seen these rows, such as why there are none.
    notes: Callable[[Sequence[Any]], Iterable[str]] | None = None


RequestT = TypeVar("RequestT", bound=Request)
AnswerT = TypeVar("AnswerT", bound=Answer[Row])


@dataclass(frozen=True)
class Query(Generic[RequestT, AnswerT]):
    function: Callable[[Results, RequestT], AnswerT]
    request_type: type[RequestT]
    row_types: tuple[type[Row], ...]
    most_served: int  # the greatest limit that the shared server takes
    usually_served: int | None  # its limit where none is given
    without: tuple[str, ...]  # the filters that mean nothing to it

    def __call__(self, results: Results, request: RequestT) -> AnswerT:
        """Every answer names what may be missing, so that it never reads as a quiet day."""
        results.check(request.selection)
        request = results.within_event(request)
        answer = self.function(results, request)
        watches = [request.watch] if answer.watches is None else answer.watches
        answer.warnings += coverage_warnings(results, request, watches, answer.span)
        return answer

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def help(self) -> str:
        return inspect.getdoc(inspect.getmodule(self.function)) or ""

    @property
    def options(self) -> list[Option]:
        return [one for one in options_of(self.request_type) if one.name not in self.without]


def query(
    request_type: type[RequestT],
    *row_types: type[Row],
    most_served: int = 1000,
    usually_served: int | None = None,
    without: tuple[str, ...] = (),
) -> Callable[[Callable[[Results, RequestT], AnswerT]], Query[RequestT, AnswerT]]:
    """Makes a query of a function. It has several row types where an option chooses among them."""
    return lambda function: Query(
        function, request_type, row_types, most_served, usually_served, without
    )
