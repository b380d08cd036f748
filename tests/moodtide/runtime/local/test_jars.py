"""The first download, from a mirror on loopback that serves the real jars."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from moodtide.runtime.local import jars
from schemas.errors import ServiceError
from tests.moodtide.runtime.local.support import python
from tests.support.commands import eventually

DOWNLOAD = "import sys; from moodtide.runtime.local import jars; jars.download(sys.argv[1])"


class Mirror(ThreadingHTTPServer):
    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), MirrorHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/maven/"
        self.files = files
        self.asked = []
        self.open = Event()
        self.open.set()


class MirrorHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        if (body := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.server.asked.append(self.path)
        self.server.open.wait()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def address(jar):
    return f"/maven/{jar.group.replace('.', '/')}/{jar.name}/{jar.version}/{jar.path.name}"


@pytest.fixture
def mirror(services_project, tmp_path, monkeypatch):
    """Also empties the cache, for this process and its children."""
    jars.download(services_project.settings.local.maven_mirror)
    files = {address(jar): jar.path.read_bytes() for jar in jars.pinned()}
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "缓存"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Mirror(files) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.open.set()
        server.shutdown()


def test_two_commands_download_once_and_both_say_what_they_wait_for(mirror):
    mirror.open.clear()
    with python(DOWNLOAD, mirror.url) as first:
        eventually(lambda: mirror.asked)
        with python(DOWNLOAD, mirror.url) as second:
            assert "Waiting for another command" in second.stderr.readline()
            mirror.open.set()
            results, messages = first.communicate()
            assert second.wait() == 0
    megabytes = f"{sum(map(len, mirror.files.values())) / 1e6:.1f}"
    assert results == ""
    assert "Downloading Kafka" in messages
    assert f"{megabytes}/{megabytes} MB" in messages
    assert sorted(mirror.asked) == sorted(mirror.files)
    assert all(jar.path.read_bytes() == mirror.files[address(jar)] for jar in jars.pinned())


def test_a_jar_with_the_wrong_checksum_is_never_kept(mirror):
    jar = jars.pinned()[3]
    whole = mirror.files[address(jar)]
    mirror.files[address(jar)] = whole[::-1]
    with pytest.raises(ServiceError, match=f"{jar.path.name} .* wrong checksum"):
        jars.download(mirror.url)
    assert not jar.path.exists()

    mirror.files[address(jar)] = whole
    jars.download(mirror.url)
    assert jar.path.read_bytes() == whole
    assert jars.are_cached()


def test_only_a_damaged_jar_is_fetched_again(mirror):
    jars.download(mirror.url)
    jar = jars.pinned()[0]
    jar.path.write_bytes(b"PK")
    mirror.asked.clear()
    jars.download(mirror.url)
    assert mirror.asked == [address(jar)]
    assert jars.are_cached()


def test_a_failed_download_names_the_setting_and_not_the_password(mirror):
    mirror.files.clear()
    with pytest.raises(ServiceError, match=r"set local\.maven_mirror") as caught:
        jars.download(mirror.url.replace("//", "//user:hunter2@"))
    assert "hunter2" not in str(caught.value)
