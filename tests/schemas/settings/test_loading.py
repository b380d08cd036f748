import pytest
import trustme

from schemas.errors import SettingsError
from schemas.settings.loading import load_settings

WATCH = '[[watches]]\nname = "手机"\n'
SITE = '[[sources]]\ntype = "site"\nname = "daily"\nstart_urls = ["https://news.example/"]\n'
SEARCH = '[[sources]]\ntype = "weibo_search"\nname = "tea"\nquery = "茶"\n'
CREDENTIAL = '[[credentials]]\nname = "a"\nenv = "COOKIE"\n'
CLEAN = f'timezone = "UTC"\n\n{WATCH}any = ["手机", "iPhone"]\n\n[crawl]\nnodes = 2\n'


@pytest.fixture
def load(tmp_path):
    def read(content, **variables):
        raw = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "moodtide.toml").write_bytes(raw)
        return load_settings(tmp_path, {f"MOODTIDE_{k}": v for k, v in variables.items()})

    return read


@pytest.fixture
def error(load):
    def message(content, **variables):
        with pytest.raises(SettingsError) as caught:
            load(content, **variables)
        return str(caught.value)

    return message


def test_the_file_is_optional(tmp_path):
    settings = load_settings(tmp_path, {})
    assert (settings.timezone, settings.kafka.servers, settings.watches) == (
        "Asia/Shanghai",
        "",
        (),
    )


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('timezone = "Beijing"', "timezone: 'Beijing' is not a zone name"),
        ('timezone = "Asia"', "timezone: 'Asia' is not a zone name"),
        ('timezone = ""', "timezone: '' is not a zone name"),
        ("timezone = 8", "timezone: write one text, in quotes"),
        ('time_zone = "UTC"', "time_zone: there is no such setting; did you mean timezone?"),
        ('[crawl]\ntimezone = "UTC"', "crawl.timezone: there is no such setting here; move it"),
        ("retention_days = 9", "retention_days: there is no such setting here; it belongs under k"),
        (
            "[kafka]\nserver = 'a:1'",
            "kafka.server: there is no such setting; did you mean servers?",
        ),
        ("[kafka]\nservers = ['a:1']", "kafka.servers: write one text"),
        ("[kafka]\npartitions = 0", "kafka.partitions: expected `int` >= 1"),
        ("[kafka]\nretention_days = nan", "kafka.retention_days: expected `float` > 0"),
        ("[kafka]\nretention_days = '90d'", "kafka.retention_days: write a number"),
        ("[kafka]\nprefix = 'my-topics'", "kafka.prefix: use up to 64 ASCII letters"),
        ("[kafka]\nsecurity_protocol = 'TLS'", "kafka.security_protocol: choose one of PLAINTEXT,"),
        ("[kafka]\nsecurity_protocol = 'SASL_SSL'", "kafka.username: SASL_SSL needs one"),
        ("kafka = 'a:1'", "kafka: write it as a table, under [kafka]"),
        ("[clickhouse]\nurl = 'clickhouse:9000'", "clickhouse.url: give the HTTP address"),
        ("[clickhouse]\nurl = 'http://a:port'", "clickhouse.url: give the HTTP address"),
        ("[clickhouse]\nurl = 'http://me@a'", "clickhouse.url: give only the address"),
        ("[emotion]\nsmoothing = 4", "emotion.smoothing: choose one of 1, 3, 5, 7, 9"),
        ("[crawl]\nnodes = 1.5", "crawl.nodes: write a whole number"),
        ('[watches]\nname = "a"\nany = ["a"]', "watches: start each with [[watches]]"),
        ('[[watch]]\nname = "a"', "watch: there is no such setting; did you mean watches?"),
        (f'{WATCH}any = "手机"', 'watches[0].any: write a list, such as ["one", "two"]'),
        (f"{WATCH}any = [315]", "watches[0].any[0]: write one text, in quotes"),
        (f'{WATCH}any = [""]', "watches[0].any[0]: it is empty"),
        (f'{WATCH}none = ["\u3000\u200b"]', "watches[0].none: a phrase is blank"),
        (f'{WATCH}Any = ["a"]', "watches[0].Any: there is no such setting; did you mean any?"),
        (f'{WATCH}kind = "post"', "watches[0].kind: choose one of news, personal"),
        (WATCH, 'watches[0].any: say what to match, such as any = ["手机"]'),
        ('[[watches]]\nany = ["a"]', "watches[0].name: this setting is required"),
        ('[[watches]]\nname = "all"', 'watches[0].name: "all" always exists'),
        (f'{WATCH}any = ["a"]\n' * 2, "watches: two are named '手机'"),
        ('[[sources]]\nname = "a"', "sources[0].type: this setting is required"),
        ('[[sources]]\ntype = "weibo"', "sources[0].type: choose one of weibo_search, weibo_time"),
        (f'{SITE}query = "a"', "sources[0].query: there is no such setting for this type"),
        (f'{SITE}credential = "mine"', "sources[0].credential: none is named 'mine'"),
        (f'{SITE}rule.list_pattern = "("', "sources[0].rule.list_pattern: not a regular expres"),
        (f'{SITE}rule.titel = "h1"', "sources[0].rule.titel: there is no such setting; did you"),
        (f'{SITE}rule = "daily.xml"', "sources[0].rule: write it as a table, or name a file with"),
        (f'{SITE}rule_file = "gone.xml"', "sources[0].rule_file: cannot read gone.xml: No such"),
        (f'{SITE}form = "token=1"', "sources[0].form: `token` looks like a secret"),
        (f"{SITE}last_page = 3", "sources[0].start_urls: write {page} where"),
        (f'{SITE}other_hosts = ["*.a.example"]', "sources[0].other_hosts: '*.a.example' is not a"),
        (f'{SITE}order = "focused"', "sources[0].order: a focused crawl needs [[watches]]"),
        (f'{SITE}focus = ["电话"]', "sources[0].focus: no watch is named '电话'"),
        (f'{SEARCH}first_day = "May"', "sources[0].first_day: write a day, such as 2026-08-19"),
        (
            f'{SEARCH}via = "desktop"\ncredential = "mine"\n'
            '[[credentials]]\nname = "mine"\nhost = "weibo.com"\nenv = "COOKIE"',
            "sources[0].credential: add s.weibo.com to the host of 'mine'",
        ),
        (SITE.replace("https://", ""), "sources[0].start_urls: give a whole address"),
        ('[[credentials]]\nname = "a"\nhost = "a"', "credentials[0].env: give either env or file"),
        (f'{CREDENTIAL}host = "https://a"', "credentials[0].host: give only the host's name"),
        (f'{CREDENTIAL}host = ["a", "b/c"]', "credentials[0].host[1]: give only the host's name"),
        (f"{CREDENTIAL}host = []", "credentials[0].host: the list is empty"),
    ],
)
def test_an_error_names_the_key_and_the_remedy(error, content, expected):
    assert error(content).startswith(f"moodtide.toml: {expected}")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n").rstrip(),
        CLEAN.replace('"', "'"),
        CLEAN.replace("2", '"2"'),
    ],
)
def test_a_resaved_file_gives_the_same_settings(load, saved):
    settings = load(saved)
    assert (settings.analysis, settings.crawl.nodes) == (load(CLEAN).analysis, 2)
    assert settings.watches[0].any == ("手机", "iPhone")


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (CLEAN.encode("gbk"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.replace('"UTC"', "“UTC”"), "line 1, column 12). It has “ (left double quotation"),
        (CLEAN.replace('"UTC"', '"UTC”'), "It has ” (right double quotation mark)"),
        (CLEAN.replace(", ", "，"), "line 5, column 12). It has ， (fullwidth comma)"),
        (CLEAN.replace("nodes =", "nodes ＝"), "(fullwidth equals sign)"),
        (CLEAN.replace("nodes =", "nodes\u3000="), "(ideographic space)"),
        (CLEAN.replace("[crawl]", "【crawl】"), "It has 【"),
        (CLEAN.replace('"UTC"', "UTC"), "line 1"),
        (f'{SITE}rule.list_pattern = "/list/\\d+"', "in single quotes"),
        ('[emotion]\nscorer = "C:\\Users\\mine.model"', "in single quotes"),
        ('[watches]\nname = "a"\n[watches]\nname = "b"', "[[two brackets]]"),
    ],
)
def test_a_file_that_is_not_toml_gets_a_message_that_names_the_cause(error, saved, cause):
    assert cause in error(saved)


def test_the_environment_overrides_the_file(load):
    settings = load(
        CLEAN + "concurrency = 3",
        TIMEZONE="Asia/Urumqi",
        CRAWL_NODES="5",
        KAFKA_RETENTION_DAYS="0.5",
        EMOTION_SMOOTHING="3",
        CLICKHOUSE_PASSWORD="0123",
        TEST_DATA="is no setting",
    )
    assert (settings.timezone, settings.crawl.nodes) == ("Asia/Urumqi", 5)
    assert (settings.kafka.retention_days, settings.emotion.smoothing) == (0.5, 3)
    assert (settings.crawl.concurrency, settings.clickhouse.password.reveal()) == (3, "0123")


@pytest.mark.parametrize(
    ("variable", "value", "expected"),
    [
        ("CRAWL_NODES", "many", "crawl.nodes: write a whole number"),
        ("KAFKA_SERVER", "a:1", "kafka.server: there is no such setting; did you mean servers?"),
        ("TIMEZONE", "+8", "timezone: '+8' is not a zone name"),
    ],
)
def test_an_error_in_a_variable_names_the_variable(error, variable, value, expected):
    assert error(CLEAN, **{variable: value}).startswith(f"MOODTIDE_{variable}: {expected}")


def test_a_password_comes_from_a_variable_or_else_a_file_and_is_never_shown(load, tmp_path):
    content = '[kafka]\npassword_file = "kafka.txt"'
    assert load(content, KAFKA_PASSWORD="other").kafka.password.reveal() == "other"
    (tmp_path / "kafka.txt").write_bytes(" s3cret \r\n".encode("utf-8-sig"))
    assert load(content).kafka.password.reveal() == " s3cret "
    assert "s3cret" not in repr(load(content))


@pytest.mark.parametrize(
    "content",
    [
        '[kafka]\npassword = "s3cret"',
        '[clickhouse]\nurl = "http://me:s3cret@clickhouse:8123"',
        '[clickhouse]\nurl = "http://clickhouse:8123/?password=s3cret"',
        SITE.replace("//", "//me:s3cret@"),
        SITE.replace("example/", "example/?access_token=s3cret"),
    ],
)
def test_a_secret_in_the_file_is_refused_and_not_repeated(error, content):
    assert "s3cret" not in error(content)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('password_file = "gone"', "kafka.password_file: cannot read gone: No such file"),
        ('password_file = "utf16"', "kafka.password_file: utf16 is not saved as UTF-8"),
        ('ca_file = "~no-such-user/ca.pem"', "kafka.ca_file: cannot read"),
        ('ca_file = "gone"', "kafka.ca_file: cannot read gone: No such file"),
        ('ca_file = "utf16"', "kafka.ca_file: utf16 holds no PEM certificate"),
    ],
)
def test_an_unusable_file_is_named(error, tmp_path, line, expected):
    (tmp_path / "utf16").write_text("s3cret", encoding="utf-16")
    assert error(f"[kafka]\n{line}").startswith(expected)


def test_a_path_is_relative_to_the_project_folder(load, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "ca.pem")
    assert load('[clickhouse]\nca_file = "ca.pem"').clickhouse.ca_file == str(tmp_path / "ca.pem")


def test_the_analysis_settings_hold_only_what_shapes_results(load):
    first, second = (f'[[watches]]\nname = "{name}"\nany = ["a"]\n' for name in "ab")
    analysis = load(first + second).analysis
    assert load(second + first, CRAWL_NODES="9", KAFKA_PARTITIONS="1").analysis == analysis
    assert load(first + second, EMOTION_SMOOTHING="3").analysis != analysis


CAFE = '[[watches]]\nname = "咖啡 café"\nany = ["咖啡"]\n'


@pytest.mark.parametrize("pasted", ["咖啡\xa0café", "咖啡 cafe\u0301"])
def test_a_pasted_name_is_the_typed_one(save, pasted):
    path = save(CAFE.replace("咖啡 café", pasted), "moodtide.toml")
    assert load_settings(path.parent, {}).watches[0].name == "咖啡 café"


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("moodtide.toml", f"```toml\n{CAFE}```\n", "Remove the lines of ```"),
        ("moodtide.toml.txt", CAFE, "rename it to moodtide.toml"),
        ("Moodtide.TOML.txt", CAFE, "rename it to moodtide.toml"),
    ],
)
def test_a_slip_is_named(save, name, content, advice):
    with pytest.raises(SettingsError, match=advice):
        load_settings(save(content, name).parent, {})
