"""Asks a role on loopback, as Prometheus or a supervisor does."""

from collections import defaultdict
from contextlib import closing
from http.client import HTTPConnection

from prometheus_client.parser import text_string_to_metric_families


def fetch(port, path, headers=None):
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()


def samples(port):
    """Values by metric, then by the labels' values in the order of the labels' names."""
    found = defaultdict(dict)
    for family in text_string_to_metric_families(fetch(port, "/metrics")[1]):
        for sample in family.samples:
            labels = tuple(value for _, value in sorted(sample.labels.items()))
            found[sample.name][labels] = sample.value
    return found
