"""A crawl in which one page crashes its parser, and one source is paused."""

import pytest

from tests.support.loopback import news, serving
from tests.support.poison import poisoned

SOURCES = """
[[sources]]
type = "site"
name = "news"
start_urls = ["{url}/list/1"]
pause_seconds = 0
rule = {{ list_pattern = "/list/", article_pattern = "/article/" }}

[[sources]]
type = "weibo_timeline"
name = "closed"
uid = 1
base_url = "{url}"
"""


@pytest.mark.long
def test_the_rest_is_stored_and_the_run_says_what_is_missing(new_cluster, tmp_path):
    bad = {"/article/2": "POISON-segfault", "/article/4": "POISON-spin"}
    with serving(lambda path: bad.get(path) or news(path, 5)) as server:
        moodtide = new_cluster(SOURCES.format(url=server.url))
        moodtide.env |= poisoned(tmp_path)
        said = moodtide("run", "--until-idle", status=3).stderr
    assert "Left paused: closed." in said
    assert "node-1 was killed" not in said
    assert [server.paths.count(path) for path in bad] == [1, 1]
    (status,) = moodtide.rows("status")
    assert status["documents"] == {"all": 3}
    assert {(dead["reason"], dead["origin"]) for dead in status["dead_letters"]} == {
        ("crash", f"{server.url}/article/2"),
        ("hang", f"{server.url}/article/4"),
    }
