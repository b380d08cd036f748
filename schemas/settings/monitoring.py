"""The `[monitoring]` settings."""

from typing import Annotated

import msgspec

from schemas.settings.fields import Section


class MonitoringSettings(Section, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: Annotated[int, msgspec.Meta(ge=0, le=65_535)] | None = None  # 0 picks one
