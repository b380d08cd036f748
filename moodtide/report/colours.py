"""The page's own colours, for a light background, since a report gets printed."""

import re
from functools import cache
from importlib.resources import files


@cache
def colours() -> dict[str, str]:
    """Six hexadecimal digits, by the name of a part or a series."""
    theme = (files("moodtide.web") / "static" / "theme.css").read_text("utf-8")
    light = re.findall(r"^:root \{.*?\}", theme, re.M | re.S)[0]
    found = dict(re.findall(r"--([\w-]+): #([0-9a-f]{6});", light))
    return found | {"neutral": found["edge"], "personal": found["volume"], "news": found["bars"]}
