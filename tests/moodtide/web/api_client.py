"""Asks a real server on loopback, and holds every reply to the server's own description."""

import json
from contextlib import contextmanager
from functools import cached_property
from http.client import HTTPConnection
from urllib.parse import urlencode

from jsonschema import Draft202012Validator

from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.web.serving import serving
from schemas.settings.project import Settings
from schemas.settings.web import WebSettings
from streams.store.generations import Catalogue


class Api:
    def __init__(self, url):
        self.url = url

    def fetch(self, path, headers=None, method="GET"):
        connection = HTTPConnection(self.url.host, self.url.port)
        try:
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def __call__(self, name, query="", status=200, **parameters):
        query = urlencode([tuple(pair.split("=")) for pair in query.split("&") if pair])
        got, _, body = self.fetch(f"/api/v1/{name}?{query}&{urlencode(parameters)}")
        assert got == status, body
        response = self.description["paths"][f"/{name}"]["get"]["responses"][str(status)]
        schema = response["content"]["application/json"]["schema"]
        closed = _closed(schema | {"components": self.description["components"]})
        Draft202012Validator(closed).validate(reply := json.loads(body))
        return reply

    @cached_property
    def description(self):
        return json.loads(self.fetch("/api/v1/openapi.json")[2])


def _closed(schema):
    """So that a key which the description lacks fails too."""
    if isinstance(schema, list):
        return list(map(_closed, schema))
    if not isinstance(schema, dict):
        return schema
    closed = {key: _closed(value) for key, value in schema.items()}
    return closed | {"additionalProperties": False} if "properties" in schema else closed


@contextmanager
def served(folder, clickhouse, **web):
    live = Live(ProjectFolder(folder, Settings(clickhouse=clickhouse)), Catalogue(clickhouse))
    with serving(live, WebSettings(port=0, **web)) as url:
        yield Api(url)
