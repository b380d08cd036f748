"""The route of type mail, against a mail server on loopback."""

from pathlib import Path

import pytest

from moodtide.alerts.courier import Courier
from moodtide.alerts.message import Line
from moodtide.alerts.sending import Sender
from schemas.settings.alerts import Route
from tests.moodtide.alerts.post_office import PASSWORD, post_office
from tests.moodtide.alerts.support import alert

USER = "me@a.test"


def sender(office, password=PASSWORD, **keys):
    usual = {"server": "127.0.0.1", "security": office.security, "to": ("you@b.test",)}
    login = {"user": USER, "password_env": "PASSWORD", "timeout_seconds": 60}
    route = Route(name="team", type="mail", port=office.port, **usual | login | keys)
    return Sender(route, Path(), {"PASSWORD": password})


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_a_letter_is_plain_text_with_the_title_as_its_subject(monkeypatch, security):
    with post_office(monkeypatch, security) as office:
        assert sender(office, to=("a@b.test", "c@d.test")).send(alert()) is None
    (letter,) = office.letters
    assert (office.logins, office.recipients) == ([[USER, PASSWORD]], ["a@b.test", "c@d.test"])
    assert (letter["Subject"], letter["Message-ID"]) == ("Moodtide｜手机", "<a1@a.test>")
    assert letter.get_content_type() == "text/plain"
    assert letter.get_content().splitlines() == alert().text(2048).splitlines()


def test_a_relay_needs_no_login(monkeypatch):
    with post_office(monkeypatch, "none") as office:
        assert sender(office, user="", password_env="", sender=USER).send(alert()) is None
    assert (len(office.letters), office.logins) == (1, [])


@pytest.mark.parametrize(
    "title", ["a\r\nBcc: x", "=?utf-8?q?a=0D=0ABcc:_x?=", "气\u2028Bcc: x" * 99]
)
def test_a_title_cannot_add_a_header(monkeypatch, title):
    with post_office(monkeypatch) as office:
        sender(office).send(alert())
        assert sender(office).send(alert(lines=[Line(title)])) is None
    plain, hostile = office.letters
    assert hostile.keys() == plain.keys()
    assert "Bcc" in hostile["Subject"]


@pytest.mark.parametrize("security", ["tls", "starttls"])
@pytest.mark.parametrize("flaw", [{"is_trusted": False}, {"certified": "another.test"}])
def test_the_password_is_not_sent_past_a_bad_certificate(monkeypatch, security, flaw):
    with post_office(monkeypatch, security, **flaw) as office:
        assert "TLS certificate" in sender(office).send(alert()).reason
    assert not office.logins


def test_nor_to_a_server_that_offers_no_encryption(monkeypatch):
    with post_office(monkeypatch, "none") as office:
        assert "does not offer" in sender(office, security="starttls").send(alert()).reason
    assert not office.logins


def test_a_refused_password_is_not_repeated(monkeypatch):
    with post_office(monkeypatch) as office:
        failure = sender(office, password="wrong").send(alert())
    assert failure.reason == "the mail server refuses the user name or the password (535)"
    assert failure.is_refusal


def test_one_dead_address_does_not_make_the_others_get_it_again(monkeypatch, outbox):
    outbox.record({}, {"team": alert()}, 0)
    with post_office(monkeypatch) as office:
        assert not sender(office, to=("nobody@b.test",)).send(alert()).is_partial
        Courier(sender(office, to=("nobody@b.test", "you@b.test")), outbox).step()
    assert (len(office.letters), outbox.waiting()) == (1, [])
    assert outbox.sent()[0].failure == "the mail server refuses to deliver to nobody@b.test"


def test_a_server_that_drips_is_cut_off(monkeypatch):
    with post_office(monkeypatch) as office:
        office.drips = True
        assert sender(office, timeout_seconds=0.1).send(alert())


@pytest.mark.parametrize("server", ["127.0.0.1", "127.1", "2130706433", "::ffff:127.0.0.1"])
def test_public_only_keeps_it_from_a_private_server(monkeypatch, server):
    with post_office(monkeypatch) as office:
        failure = sender(office, server=server, public_only=True).send(alert())
        assert sender(office).send(alert()) is None
    assert "its address is private" in failure.reason
    assert office.connections == 1
