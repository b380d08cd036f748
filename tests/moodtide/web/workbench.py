"""A real server on a project folder of its own, and the ways in which tests use its page."""

import json
from contextlib import contextmanager
from http.client import HTTPConnection

from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.web.serving import serving
from schemas.settings.fields import Secret
from schemas.settings.web import WebSettings
from streams.store.generations import Catalogue
from tests.moodtide.web.api_client import Api

KEY = "the-edit-token"
HOSTILE = "<script>alert(1)</script><img src=x>'\"\\@all&x=#"


class Desk(Api):
    def __init__(self, url, folder):
        super().__init__(url)
        self.folder = folder

    def post(self, name, body, headers):
        connection = HTTPConnection(self.url.host, self.url.port)
        try:
            connection.request("POST", f"/workbench/{name}", body, headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def call(self, name, form=None, status=200, token=KEY):
        """The reply's JSON, or the bytes of its file."""
        sent = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
        got, headers, body = self.post(name, json.dumps(form or {}), sent)
        assert got == status, body.decode()
        return body if "Content-Disposition" in headers else json.loads(body)

    def visit(self, page, signed_in=True, **state):
        """Within the page where it can, which is far cheaper than loading it again."""
        address = self.url.with_query({"lang": "en"} | state)
        if page.url.startswith(str(self.url)):
            page.evaluate(
                "async (to) => (await import('./static/core/address.js')).go(to)", str(address)
            )
        else:
            page.goto(str(address.with_fragment(f"key={KEY}" if signed_in else None)))


@contextmanager
def desk(folder, clickhouse, kafka=None, settings="", **web):
    """Its settings file names the services, so that an action finds them as a command would."""
    (folder / "clickhouse-password").write_text(clickhouse.password.reveal())
    settings += (
        f'\n[clickhouse]\nurl = "{clickhouse.url}"\nusername = "{clickhouse.username}"\n'
        f'password_file = "clickhouse-password"\ndatabase = "{clickhouse.database}"\n'
    )
    if kafka:
        (folder / "kafka-password").write_text(kafka.password.reveal())
        settings += (
            f'\n[kafka]\nservers = "{kafka.servers}"\nprefix = "{kafka.prefix}"\n'
            f'security_protocol = "{kafka.security_protocol}"\nusername = "{kafka.username}"\n'
            'password_file = "kafka-password"\n'
        )
    (folder / "moodtide.toml").write_text(settings, "utf-8")
    live = Live(ProjectFolder.open(folder), Catalogue(clickhouse))
    with serving(live, WebSettings(port=0, edit_token=Secret(KEY), **web)) as url:
        yield Desk(url, folder)


def skip_plotly(page):
    """It takes seconds to load, and draws only lines and bars, which few tests look at."""
    script = {"body": "Plotly = { react() {}, purge() {} }", "content_type": "text/javascript"}
    page.route("**/plotly.min.js", lambda route: route.fulfill(**script))
