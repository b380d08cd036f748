"""What every source has."""

from urllib.parse import urlsplit

from schemas.formats.addresses import origin, tokens_in
from schemas.settings.fields import Name, Seconds, Section


class BaseSource(Section, frozen=True, kw_only=True, tag_field="type"):
    name: Name
    credential: str = ""
    poll_seconds: Seconds = 300
    adaptive: bool = True  # whether polls quicken and slow with what they yield
    private: bool = False  # whether its host names may stand for private addresses


def check_url(key: str, url: str) -> None:
    try:
        origin(url)
    except ValueError as error:
        raise ValueError(f"{key}: give a whole address, such as https://example.org/") from error
    if "@" in urlsplit(url).netloc:
        raise ValueError(f"{key}: an address may not hold a password; name a credential instead")
    if tokens := tokens_in(url):
        raise ValueError(f"{key}: `{tokens[0]}` looks like a secret, which Kafka would keep")
