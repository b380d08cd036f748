import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import clickhouse_connect
import psutil
from confluent_kafka import OFFSET_BEGINNING
from confluent_kafka.admin import AdminClient, NewTopic

from producers.kafka.clients import client_config, new_producer, new_reader
from schemas.messages.topics import FOR_EVER, Topic
from tests import ROOT
from tests.support.commands import eventually

PATIENCE_SECONDS = 90


@contextmanager
def python(code, *args, env=None):
    """Runs `code` in a process that can import this module, and kills it at the end."""
    with subprocess.Popen(
        [sys.executable, "-u", "-c", code, *map(str, args)],
        cwd=ROOT,
        env=os.environ | (env or {}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def processes_in(folder):
    """Keepers, servers and their watchers all work inside the project folder."""
    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            if Path((process := psutil.Process(pid)).cwd()).is_relative_to(folder):
                found.append(process)
    return found


def clickhouse_client(clickhouse, **options):
    return clickhouse_connect.get_client(
        dsn=clickhouse.url,
        username=clickhouse.username,
        password=clickhouse.password.reveal(),
        **{"compress": False, "autogenerate_session_id": False} | options,
    )


def create_topic(kafka, topic):
    admin = AdminClient(client_config(kafka))
    if topic.name not in admin.list_topics(timeout=PATIENCE_SECONDS).topics:
        admin.create_topics([NewTopic(topic.name, 1, 1, config=topic.config)])[topic.name].result()


def publish(kafka, topic, value):
    errors = []
    producer = new_producer(kafka)
    producer.produce(topic.name, value, on_delivery=lambda error, _: errors.append(error))
    producer.flush(PATIENCE_SECONDS)
    assert errors == [None]


def add_note(settings, service, note):
    """Stores a note in a service, and returns all the notes that it holds, oldest first."""
    if service == "clickhouse":
        with clickhouse_client(settings.clickhouse) as client:
            client.command("CREATE DATABASE IF NOT EXISTS notes")
            client.command(
                "CREATE TABLE IF NOT EXISTS notes.notes (at Int64, note String) "
                "ENGINE MergeTree ORDER BY at"
            )
            client.insert("notes.notes", [[time.time_ns(), note]])
            return client.query("SELECT note FROM notes.notes ORDER BY at").result_columns[0]
    topic = Topic("notes", 1, FOR_EVER)
    create_topic(settings.kafka, topic)
    publish(settings.kafka, topic, note.encode())
    notes = []
    with closing(new_reader(settings.kafka, topic, 0, OFFSET_BEGINNING)) as reader:
        while note not in notes:
            message = eventually(lambda: [found] if (found := reader.poll(1)) else None)[0]
            if not message.error():
                notes.append(message.value().decode())
    return notes
