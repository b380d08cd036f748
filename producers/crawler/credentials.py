"""A node's cookies and tokens. Each is read when needed, so a renewed file needs no restart."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from html import escape
from itertools import product
from pathlib import Path
from urllib.parse import quote, unquote

from schemas.errors import InputError
from schemas.settings.sources.base import Credential

# Shorter values, such as `lang=zh`, are no secret and may well stand in a page's text.
_SECRET_CHARACTERS = 12
# Cookies also hold times, ids and where the reader came from, which pages and redirects need.
_NUMBER_OR_ADDRESS = re.compile(
    r"\d{1,20}|(https?://[a-z0-9.:-]+|([a-z0-9-]+\.)+[a-z]{2,6})?(/[a-z0-9._/-]*)?"
)
_KEY = re.compile(r"(?!https?:|/)[\w+/=&:.|-]+", re.ASCII)


class Keyring:
    def __init__(
        self, credentials: Iterable[Credential], folder: Path, environ: Mapping[str, str]
    ) -> None:
        self._credentials = {credential.name: credential for credential in credentials}
        self._folder = folder
        self._environ = environ
        self._last_read: dict[str, str] = {}
        self._renewals = Counter[str]()

    def secret(self, name: str, url: str) -> str:
        """Returns the secret, or "" for any host but its own. An error never quotes it."""
        if not name:
            return ""
        credential = self._credentials.get(name)
        if credential is None:
            raise InputError(f"a node's settings have no credential named {name}")
        return self._checked(credential) if credential.is_for(url) else ""

    def renewals(self) -> dict[str, int]:
        """Counts each credential's values so far, which reveals a renewal but not the secret."""
        for name, credential in self._credentials.items():
            try:
                secret = self._checked(credential)
            except InputError:
                secret = ""  # so a file that is put back counts as renewed
            if secret and secret != self._last_read.get(name):
                self._renewals[name] += 1
            self._last_read[name] = secret
        return dict(self._renewals)

    def _checked(self, credential: Credential) -> str:
        where = credential.file or f"the variable {credential.env}"
        secret = self._read(credential).strip()
        if quoted := re.fullmatch(r"""(['"])(.*)\1""", secret):  # as it stands in a command
            secret = quoted[2].strip()
        if secret.lower().startswith("cookie:"):  # as a browser's tools copy it
            secret = secret.partition(":")[2].strip()
        if not secret:
            raise InputError(f"{where} holds no cookie or token")
        if not (secret.isascii() and secret.isprintable()):
            raise InputError(f"{where} must hold one line of ASCII: a Cookie header, or a token")
        return secret

    def _read(self, credential: Credential) -> str:
        if credential.env:
            return self._environ.get(credential.env, "")
        try:
            return (self._folder / Path(credential.file).expanduser()).read_text("utf-8-sig")
        except OSError as error:
            raise InputError(f"cannot read {credential.file}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise InputError(f"{credential.file} is not saved as UTF-8") from None


def without_secret(content: bytes, secret: str) -> bytes:
    """Redacts a cookie or token from a response, because some pages repeat what they were sent."""
    encodings = ("utf-8", "utf-16-le", "utf-16-be") if b"\0" in content else ("utf-8",)
    for value in filter(_is_secret, [secret, *map(_value_of, secret.split(";"))]):
        for spelling, encoding in product(_spellings(value), encodings):
            content = content.replace(spelling.encode(encoding), "redacted".encode(encoding))
    return content


def with_renewals(secret: str, set_cookies: Iterable[str], url: str) -> str:
    """Adds the new values of the credential's own cookies, but not one that names the page."""
    names = {pair.partition("=")[0].strip() for pair in secret.split(";") if "=" in pair}
    renewed = [
        pair
        for pair in (header.partition(";")[0] for header in set_cookies)
        if pair.partition("=")[0].strip() in names and unquote(_value_of(pair)) not in unquote(url)
    ]
    return "; ".join([secret, *renewed])


def _value_of(pair: str) -> str:
    return pair.split("=", 1)[-1].strip(' "')


def _is_secret(value: str) -> bool:
    return len(value) >= _SECRET_CHARACTERS and not _NUMBER_OR_ADDRESS.fullmatch(value)


def _spellings(value: str) -> Iterable[str]:
    """As it was sent, and as it would stand in an address, in markup or in JSON."""
    plain = unquote(value)
    is_key = _is_secret(plain) and _KEY.fullmatch(plain)  # and no text or link that a page needs
    return dict.fromkeys(
        spelling
        for one in ((value, plain) if is_key else (value,))
        for spelling in (one, quote(one, safe=""), escape(one), one.replace("/", "\\/"))
    )
