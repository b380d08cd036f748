"""`--encoding`, for the commands that read a user's text."""

import click

from schemas.formats.charsets import codec_of


def _read(_context: click.Context, _option: object, name: str | None) -> str | None:
    try:
        return name and codec_of(name)
    except LookupError:
        raise click.BadParameter(f"{name!r} is no encoding, as gb18030 and utf-8 are.") from None


encoding_option = click.option(
    "--encoding", metavar="NAME", callback=_read, help="Such as gb18030. Default: detect it."
)
