"""The settings of each kind of source. Start at `base`, which they all share."""

from schemas.settings.sources.sites import Site
from schemas.settings.sources.weibo import Weibo

Source = Weibo | Site
