"""The settings of the things to collect."""

from schemas.settings.sources.sites import Site
from schemas.settings.sources.weibo import Weibo

Source = Weibo | Site
