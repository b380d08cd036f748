"""Bytes that an earlier release put in a topic must keep their meaning."""

import pkgutil
from contextlib import suppress
from importlib import import_module
from zoneinfo import ZoneInfo

import msgspec
import pytest

import schemas
from producers.sources.parsing import parse
from schemas.errors import BadPageError
from schemas.messages.codec import Decoder, Message
from schemas.messages.pages import Page, decode_page
from tests.upgrade.examples import EXAMPLES, MESSAGES, file_of, tag_of

MODULES = [import_module(m.name) for m in pkgutil.walk_packages(schemas.__path__, "schemas.")]
DECODERS = {item for m in MODULES for item in vars(m).values() if isinstance(item, Decoder)}
PAGES = [example for example in EXAMPLES if isinstance(example, Page)]


def message_classes(base=Message):
    for kind in base.__subclasses__():
        yield kind
        yield from message_classes(kind)


def test_every_message_class_has_an_example_and_every_frozen_file_a_class():
    advice = "add an example to examples.py, and run `python -m tests.upgrade.freeze`"
    classes = [kind for kind in message_classes() if kind.__module__.startswith("schemas.")]
    assert sorted(map(tag_of, classes)) == sorted(map(tag_of, EXAMPLES)), advice
    assert set(MESSAGES.iterdir()) == set(map(file_of, classes)), advice


@pytest.mark.parametrize("example", EXAMPLES, ids=tag_of)
def test_one_topics_decoder_reads_the_frozen_bytes(example):
    decoded = []
    for decode in DECODERS:
        with suppress(BadPageError):
            decoded.append(decode(file_of(example).read_bytes()))
    assert decoded == [example]


@pytest.mark.parametrize("example", PAGES, ids=tag_of)
def test_a_frozen_page_still_gives_its_document(example):
    parsed = parse(decode_page(file_of(example).read_bytes()), ZoneInfo("Asia/Shanghai"))
    assert [(found.text, found.posted_at) for found in parsed.documents] == [("开放了", 1740787200)]


@pytest.mark.parametrize("example", PAGES, ids=tag_of)
def test_a_later_releases_field_is_ignored_and_its_new_version_refused(example):
    fields = msgspec.msgpack.decode(file_of(example).read_bytes())
    assert decode_page(msgspec.msgpack.encode(fields | {"added": 1})) == example
    with pytest.raises(BadPageError, match="not a message of a known version"):
        decode_page(msgspec.msgpack.encode(fields | {"schema": fields["schema"] + "00"}))
