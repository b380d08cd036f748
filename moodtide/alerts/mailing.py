"""Hands one alert to a mail server."""

import smtplib
import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from threading import Timer

from moodtide.alerts.message import Alert
from moodtide.alerts.vendors import TEXT_BYTES, Failure
from producers.crawler.reach import public_socket
from schemas.settings.alerts import Route

_TIMEOUTS_IN_ALL = 4  # a whole exchange may take so many times the route's timeout
_SUBJECT_CHARACTERS = 150


def mail(route: Route, password: str, alert: Alert) -> Failure | None:
    """Raises `OSError` if the connection fails."""
    if not password.isascii():
        return Failure("a mail password can have only ASCII characters", is_refusal=True)
    try:
        with _connected(route) as line, closing(_Client(route, line)) as client:
            if route.security == "starttls":
                client.starttls(context=ssl.create_default_context())
            if route.user:
                client.login(route.user, password)
            sender = route.sender or route.user
            refused = client.send_message(_letter(route, alert), sender, route.to)
            with suppress(OSError):  # it has the letter
                client.quit()
    except smtplib.SMTPAuthenticationError as error:  # its text may repeat the password, encoded
        reason = f"the mail server refuses the user name or the password ({error.smtp_code})"
        return Failure(reason, error.smtp_code >= 500, wait_seconds=60)
    except smtplib.SMTPRecipientsRefused as error:
        return Failure(_refusal_of(*error.recipients), is_refusal=True)
    except smtplib.SMTPResponseException as error:
        said = error.smtp_error
        text = said.decode(errors="replace") if isinstance(said, bytes) else said
        return Failure(f"the mail server says {error.smtp_code}: {text}", error.smtp_code >= 500)
    except smtplib.SMTPServerDisconnected:
        return Failure("the mail server went silent; check its port and encryption")
    except smtplib.SMTPException:
        return Failure("the mail server does not offer this encryption or login", is_refusal=True)
    return Failure(_refusal_of(*refused), is_refusal=True, is_partial=True) if refused else None


def _refusal_of(*recipients: str) -> str:
    return f"the mail server refuses to deliver to {', '.join(recipients)}"


def _letter(route: Route, alert: Alert) -> EmailMessage:
    letter = EmailMessage(SMTP.clone(cte_type="7bit"))
    sender = route.sender or route.user
    # Python decodes `=?utf-8?q?=0A?=` in a header's value, which would begin another header.
    letter["Subject"] = alert.title[:_SUBJECT_CHARACTERS].replace("=?", "=？")
    letter["From"] = f"Moodtide <{sender}>"
    letter["To"] = ", ".join(route.to)
    letter["Date"] = formatdate(usegmt=True)
    letter["Message-ID"] = f"<{alert.facts.id}@{sender.partition('@')[2]}>"
    letter["Auto-Submitted"] = "auto-generated"
    letter.set_content(alert.text(TEXT_BYTES), cte="base64")
    return letter


class _Client(smtplib.SMTP):
    """Speaks on a line that is open already, so that it looks up no address of its own."""

    def __init__(self, route: Route, line: socket.socket) -> None:
        self._line, self._is_tls = line, route.security == "tls"
        super().__init__(route.server, route.mail_port, local_hostname="[127.0.0.1]")

    def _get_socket(self, host: str, _port: int, _timeout: float) -> socket.socket:
        if not self._is_tls:
            return self._line
        return ssl.create_default_context().wrap_socket(self._line, server_hostname=host)


@contextmanager
def _connected(route: Route) -> Iterator[socket.socket]:
    """The line is cut in the end, or a server that drips its answer would hold it for ever."""
    with _dial(route) as line, line.dup() as spare:  # TLS takes the first one over

        def cut() -> None:
            with suppress(OSError):
                spare.shutdown(socket.SHUT_RDWR)

        timer = Timer(_TIMEOUTS_IN_ALL * route.timeout_seconds, cut)
        timer.start()
        try:
            yield line
        finally:
            timer.cancel()
            timer.join()


def _dial(route: Route) -> socket.socket:
    failures = []
    places = socket.getaddrinfo(route.server, route.mail_port, type=socket.SOCK_STREAM)
    for place in places[:_TIMEOUTS_IN_ALL]:
        try:
            with ExitStack() as stack:
                line = public_socket(place) if route.public_only else socket.socket(*place[:3])
                stack.enter_context(line).settimeout(route.timeout_seconds)
                line.connect(place[4])
                stack.pop_all()
                return line
        except OSError as error:
            failures.append(error)
    raise failures[0]
