"""What a watch talks about."""

from deploy.grafana.source.common import BARS, LINK_CELL, POST_CELLS, WATCH, coloured, gaps, narrow
from deploy.grafana.source.parts import Json, chart, choice, dashboard, stat, table, typed
from deploy.grafana.source.sql import LINK, POST, RANGE, SINCE, UNTIL, given

_UID = "moodtide-words"
_LIST = f"hot_terms_of({given('watch', 'span')}, {RANGE})"
# Every text of this stretch is read, so it is bounded.
_BOUNDED = f"since = greatest({SINCE}, {UNTIL} - 14 * 86400), until = {UNTIL}"
_HOLDING = f"word_posts({given('watch', 'word')}, {_BOUNDED})"
_NO_WORD = "Click a word above, or type one"
_FOLLOW = {
    "title": "Follow this word",
    "url": f"/d/{_UID}?${{__url_time_range}}&var-word=${{__value.raw:percentencode}}"
    + "".join(f"&var-{name}=${{{name}:percentencode}}" for name in ("watch", "span")),
}


def _ranking(title: str, about: str, unit: str, ranking: str) -> Json:
    bar = {"type": "gauge", "mode": "basic", "valueDisplayMode": "hidden"}
    return table(
        title,
        about,
        f"""
        SELECT word, score, df AS documents FROM {_LIST}
        WHERE unit = '{unit}' AND ranking = '{ranking}' ORDER BY place LIMIT 50
        """,
        {
            "word": {"links": [_FOLLOW]},
            "score": narrow(70, min=0, fieldMinMax=True, color={"mode": "continuous-blues"})
            | {"custom.cellOptions": bar},
            "documents": narrow(100),
        },
    )


def _of_list(title: str, about: str, value: str, **defaults: str) -> Json:
    sql = f"SELECT {value} AS figure FROM {_LIST} LIMIT 1"
    return stat(title, about, sql, None, noValue="No list in this range", **defaults)


_WHICH = "The rankings are those of the last stored list that reaches into the range."
_FIGURES = [
    _of_list("List from", _WHICH, "toInt64(starts_at) * 1000", unit="dateTimeAsIso"),
    _of_list("List until", _WHICH, "toInt64(ends_at) * 1000", unit="dateTimeAsIso"),
    _of_list("Earlier days to compare with", "With none, nothing can rise.", "background_days"),
]
_RANKINGS = [
    _ranking("Rising words", "Used by more voices than before.", "word", "rising"),
    _ranking("Top words", "By TF-IDF; a title counts double.", "word", "top"),
    _ranking("Rising hashtags", "Used by more voices than before.", "hashtag", "rising"),
]
_HISTORY = chart(
    "The word's history",
    "The documents that hold it, and their polarity, in the range's last 14 days.",
    f"""
    SELECT time, documents, polarity
    FROM word_history({given("watch", "word")}, {_BOUNDED}, step = $__interval_s) ORDER BY time
    """,
    BARS | {"stacking": {"mode": "none"}},
    {
        "documents": coloured("blue") | {"min": 0},
        "polarity": coloured("orange")
        | {"min": -1, "max": 1, "decimals": 2}
        | {"custom.drawStyle": "points", "custom.axisPlacement": "right"},
    },
    noValue=_NO_WORD,
)
_POSTS = table(
    "The word's newest posts",
    "In the range's last 14 days.",
    f"SELECT {POST} FROM {_HOLDING} ORDER BY posted_at DESC, id DESC LIMIT 50",
    POST_CELLS,
)
_STORIES = table(
    "Stories of the watch's last 24 hours",
    "Whatever the range. A story is a group of documents that share rising words and hashtags.",
    f"""
    SELECT arrayStringConcat(words, ' ') AS story, hashtags[1] AS hashtag, documents, voices,
        polarity, first_at AS first, peak_at AS peak, text AS "typical post", {LINK}
    FROM stories_of({given("watch")}) ORDER BY place
    """,
    {
        "documents": narrow(100),
        "voices": narrow(80),
        "polarity": narrow(80, decimals=2),
        "first": narrow(170),
        "peak": narrow(170),
        "link": LINK_CELL,
    },
)

DASHBOARD = dashboard(
    _UID,
    "Hot words",
    "7d",
    [(3, _FIGURES), (11, _RANKINGS), (8, [_HISTORY]), (9, [_POSTS]), (10, [_STORIES])],
    [WATCH, choice("span", "List", "day", "hour", "last_day", "last_week"), typed("word", "Word")],
    [gaps(given("watch"))],
)
