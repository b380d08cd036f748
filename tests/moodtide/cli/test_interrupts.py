"""Ctrl-C while a command talks to Kafka."""

import signal

import pytest

from producers.kafka.admin import KafkaAdmin
from producers.kafka.clients import new_producer, run_callbacks
from schemas.messages.topics import Topics


def test_ctrl_c_during_a_callback_is_raised_after_it(kafka):
    topic, producer, finished = Topics(kafka).dead_letters, new_producer(kafka), []
    KafkaAdmin(kafka).create_missing([topic])

    def delivered(*_):
        signal.raise_signal(signal.SIGINT)
        finished.append(True)

    def wait():
        while len(producer):
            run_callbacks(producer, 0.2)

    producer.produce(topic.name, b"", on_delivery=delivered)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            wait()
        assert finished
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
