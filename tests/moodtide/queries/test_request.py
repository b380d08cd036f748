import pickle
from enum import Enum
from typing import Annotated
from zoneinfo import ZoneInfo

import pytest
from msgspec import Meta

from moodtide.queries.request import Request, options_of, read_options
from moodtide.web.openapi import description
from schemas.errors import InputError, ServiceAwayError


class Usual(Request, frozen=True, kw_only=True):
    bare: int = 3
    maybe: None | str = None  # noqa: RUF036
    bounded: Annotated[int, Meta(ge=1, le=9, description="A digit.")] = 1
    several: Annotated[list[str], Meta(description="Names.")] = []  # noqa: RUF012


def read(**given):
    return read_options(options_of(Usual), given, ZoneInfo("UTC"))


def test_a_request_may_have_any_usual_field():
    assert read() == {}
    given = {"bare": "4", "maybe": "Text", "bounded": 9, "several": "a"}
    assert read(**given) == {"bare": 4, "maybe": "Text", "bounded": 9, "several": ("a",)}
    with pytest.raises(InputError, match="bounded: '-5' is not a whole number from 1 to 9"):
        read(bounded="-5")


def test_what_is_not_text_is_refused():
    with pytest.raises(InputError, match="maybe: not UTF-8"):
        read(maybe="\ud800")


def test_an_enum_of_names_gives_its_value():
    assert read(watch=Enum("Watches", {"LOVE": "love"}, type=str).LOVE) == {"watch": "love"}


def test_a_time_in_a_row_is_described_as_one():
    schemas = description()["components"]["schemas"]
    assert schemas["TrendRow"]["properties"]["time"]["format"] == "date-time"
    assert schemas["PostRow"]["properties"]["posted_at"]["anyOf"][0]["format"] == "date-time"


def test_an_error_survives_the_way_back_from_a_process_pool():
    error = pickle.loads(pickle.dumps(ServiceAwayError("Kafka", "It is away.")))
    assert (error.service, str(error)) == ("Kafka", "It is away.")
