"""A mail server on loopback, with a certificate of its own."""

import ssl
from base64 import b64decode
from contextlib import contextmanager
from email import message_from_bytes, policy
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Event, Thread

import trustme

PASSWORD = "an 'app' password"


class PostOffice(ThreadingTCPServer):
    """It takes no mail for `nobody@`. With `drips`, its greeting never ends."""

    daemon_threads = True

    def __init__(self, security, certified):
        super().__init__(("127.0.0.1", 0), _Clerk)
        self.security, self.port = security, self.server_address[1]
        self.authority, self.tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.authority.issue_cert(certified).configure_cert(self.tls)
        self.connections, self.drips = 0, False
        self.logins, self.recipients, self.letters = [], [], []

    def verify_request(self, *_):
        self.connections += 1
        return True

    def handle_error(self, *_):
        pass  # a sender may have refused the certificate


@contextmanager
def post_office(monkeypatch, security="tls", certified="127.0.0.1", is_trusted=True):
    with PostOffice(security, certified) as office, office.authority.cert_pem.tempfile() as path:
        if is_trusted:
            monkeypatch.setenv("SSL_CERT_FILE", path)
        Thread(target=office.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield office
        finally:
            office.shutdown()


class _Clerk(BaseRequestHandler):
    def handle(self):
        office = self.server
        if office.security == "tls":
            self._encrypt()
        while office.drips:
            self._say("220-one moment")
            Event().wait(0.02)
        self._say("220 ready")
        while line := self._line().decode().strip():
            verb, _, rest = line.partition(" ")
            self._answer(verb.upper(), rest)

    def finish(self):
        self.request.close()

    def _answer(self, verb, rest):
        office = self.server
        if verb == "EHLO":
            offers = "250-STARTTLS\r\n" * (office.security == "starttls")
            self._say(f"250-hello\r\n{offers}250 AUTH PLAIN")
        elif verb == "STARTTLS":
            self._say("220 go ahead")
            self._encrypt()
        elif verb == "AUTH":
            office.logins.append(b64decode(rest.split()[1]).decode().split("\0")[1:])
            self._say("235 in" if office.logins[-1][1] == PASSWORD else f"535 not {rest}")
        elif verb == "RCPT" and "nobody@" in rest:
            self._say("550 no such user")
        elif verb == "DATA":
            self._say("354 go on")
            body = b"".join(iter(self._line, b".\r\n"))
            office.letters.append(message_from_bytes(body, policy=policy.default))
            self._say("250 taken")
        else:
            office.recipients += [rest[4:-1]] * (verb == "RCPT")
            self._say("250 fine")

    def _encrypt(self):
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)

    def _line(self):
        line = b""
        while not line.endswith(b"\n"):
            if not (byte := self.request.recv(1)):
                raise ConnectionError
            line += byte
        return line

    def _say(self, text):
        self.request.sendall(f"{text}\r\n".encode())
