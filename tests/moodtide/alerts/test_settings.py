import pytest

from moodtide.alerts.routing import check_routes, hears
from moodtide.alerts.triggers import Mark, Stoppage, Trigger
from schemas.errors import SettingsError
from schemas.settings.loading import load_settings
from tests.moodtide.alerts.support import TOKEN

WATCHES = """
[[watches]]
name = "phones"
any = ["手机"]
sources = ["weibo"]
[[watches]]
name = "batteries"
within = "phones"
any = ["电池"]
"""
ROUTE = '[[alerts.routes]]\nname = "team"\ntype = "feishu"\n'
WHOLE = f'{ROUTE}url_env = "URL"\n'
THRESHOLD = '[[alerts.thresholds]]\nseries = "anger"\n'


def load(folder, text):
    (folder / "moodtide.toml").write_text(text, encoding="utf-8")
    settings = load_settings(folder, {})
    check_routes(settings)
    return settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'{ROUTE}url = "https://a.test/{TOKEN}"', "routes[0].url: keep it out of this file"),
        (f'{WHOLE}secret = "{TOKEN}"', "set secret_env or secret_file"),
        (f'{ROUTE}url_env = "https://a.test/{TOKEN}"', "the name of a variable, not its value"),
        (f'{ROUTE}url_file = "https://a.test/{TOKEN}"', "the name of a file"),
        (f'[alerts]\npage_url = "https://a.test/?token={TOKEN}"', "may not hold a secret"),
        (ROUTE, "give either url_env or url_file"),
        (WHOLE * 2, "alerts.routes: two are named 'team'"),
        (f'{WHOLE}events = ["surge"]', "choose one of"),
        (f'{WHOLE}watches = ["phone"]', "no watch is named 'phone'"),
        (f"{WHOLE}{THRESHOLD}above = 30", "such as 0.3 for 30%"),
        (f"{WHOLE}{THRESHOLD}", "give either above or below"),
        (f'{WHOLE}watches = ["phones"]\n{THRESHOLD}above = 0.3', "no route takes the thresholds"),
    ],
)
def test_a_mistake_is_named_and_quotes_no_secret(tmp_path, text, message):
    with pytest.raises(SettingsError) as raised:
        load(tmp_path, WATCHES + text)
    assert message in str(raised.value)
    assert TOKEN not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "heard"),
    [
        (WHOLE, ["all"]),
        (WATCHES + WHOLE, ["phones"]),
        (f'{WATCHES}{WHOLE}watches = ["all", "batteries"]', ["all", "batteries"]),
        (f'{WHOLE}events = ["source"]', []),
    ],
)
def test_a_route_hears_of_its_own_watches(tmp_path, text, heard):
    settings = load(tmp_path, text)
    marks = [Mark(topic="episode", watch=w, start=0, end=0) for w in ("all", "phones", "batteries")]
    events = [Trigger(kind="onset", mark=mark) for mark in marks]
    route, watches = settings.alerts.routes[0], settings.analysis.watches
    assert [e.watch for e in events if hears(route, e, watches)] == heard


def test_a_route_hears_of_the_sources_that_its_watches_draw_on(tmp_path):
    settings = load(tmp_path, f'{WATCHES}{WHOLE}watches = ["batteries"]')
    mark = Mark(topic="source", start=0, end=0)
    for source, wanted in (("weibo", True), ("daily", False), ("", True)):
        event = Trigger(kind="source", mark=mark, stoppage=Stoppage(source, "paused"))
        assert hears(settings.alerts.routes[0], event, settings.analysis.watches) == wanted
