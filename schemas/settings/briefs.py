"""The `[briefs]` settings."""

from typing import Annotated
from urllib.parse import urlsplit

import msgspec

from schemas.formats.addresses import origin, tokens_in
from schemas.settings.fields import Section, matching

_PATH = "/chat/completions"


class BriefSettings(Section, frozen=True, kw_only=True):
    """An OpenAI-compatible endpoint. It names its key, and never holds it."""

    url: Annotated[str, msgspec.Meta(max_length=500)] = ""  # with none, nothing is ever sent
    model: Annotated[str, msgspec.Meta(max_length=200)] = ""
    key_env: Annotated[
        str, matching(r"\A([A-Z_][A-Z0-9_]*)?\Z", "give the name of a variable, not its value")
    ] = ""
    key_file: str = ""
    public_only: bool = False
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0, le=900)] = 90
    key: str = ""  # exists to be refused with advice, as it is what anyone writes first

    def __post_init__(self) -> None:
        if self.key:
            raise ValueError("key: keep it out of this file; set key_env or key_file")
        if self.key_env and self.key_file:
            raise ValueError("key_env: give either this or key_file")
        if not self.url:
            return
        try:
            origin(self.url)
        except ValueError:
            raise ValueError("url: give an address such as https://llm.example.org/v1") from None
        if "@" in urlsplit(self.url).netloc or tokens_in(self.url):
            raise ValueError("url: give only the address; the key is set apart from it")
        if not self.model:
            raise ValueError("model: give the name that the service has for it")

    @property
    def endpoint(self) -> str:
        """Services give their address with or without the last part."""
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix(_PATH) + _PATH
        return parts._replace(path=path, fragment="").geturl()

    @property
    def has_key(self) -> bool:
        return bool(self.key_env or self.key_file)
