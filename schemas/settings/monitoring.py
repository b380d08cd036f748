"""The `[monitoring]` settings."""

from schemas.settings.fields import Port, Section


class MonitoringSettings(Section, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: Port | None = None
