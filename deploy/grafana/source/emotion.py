"""How a watch feels, when that turned, and the posts behind it."""

from deploy.grafana.source.common import BARS, LINES, POST_CELLS, WATCH, coloured, gaps, narrow
from deploy.grafana.source.parts import Json, annotation, chart, choice, dashboard, stat, table
from deploy.grafana.source.sql import (
    LATEST,
    POST,
    RANGE,
    SINCE,
    UNTIL,
    given,
    value_of,
    with_breaks,
)
from streams.emotion.series.estimator import BAND

COLOURS = {
    "joy": "#e6a700",
    "anger": "#d6402f",
    "sadness": "#3f7fd1",
    "fear": "#8f5bc4",
    "surprise": "#1fa38d",
    "neutral": "#9aa0a6",
}
_FOR_EVER = "until = 4294967295"
_FINE = f"{given('watch', 'kind')}, grain = '5m'"
_BUCKETS = f"series_of({given('watch', 'kind', 'grain')}, {RANGE})"
_TURNS = f"turns_of({given('watch', 'kind', 'grain')}, {RANGE})"
_EVENTS = f"events_of({given('watch')}, {RANGE})"
_TURN_VALUE = """multiIf(
    series = 'volume', toString(round(value)),
    series = 'polarity', toString(round(value, 2)),
    concat(toString(round(100 * value)), '%'))"""
_TURN_BAND = """multiIf(
    low IS NULL, '',
    series = 'polarity', concat(toString(round(low, 2)), ' to ', toString(round(high, 2))),
    concat(toString(round(100 * low)), '% to ', toString(round(100 * high)), '%'))"""
_EMOTION_COLOURS = {emotion: coloured(colour) for emotion, colour in COLOURS.items()}
_FELT = [emotion for emotion in COLOURS if emotion != "neutral"]


def _edges(series: str, high: str, low: str) -> dict[str, str]:
    """The columns of a moving average's band."""
    mean, floor = f"b.{series}_smooth", -1 if series == "polarity" else 0
    margin = f"{BAND} * {mean}_error"
    return {
        high: f"if({mean} IS NULL, NULL, least({mean} + {margin}, 1))",
        low: f"if({mean} IS NULL, NULL, greatest({mean} - {margin}, {floor}))",
    }


def _band(colour: str, high: str, low: str, opacity: int) -> dict[str, Json]:
    edge = coloured(colour) | {
        "custom.lineWidth": 0,
        "custom.showPoints": "never",
        "custom.hideFrom": {"legend": True, "tooltip": False, "viz": False},
    }
    return {high: edge | {"custom.fillBelowTo": low, "custom.fillOpacity": opacity}, low: edge}


_FIGURES = [
    stat(
        "Documents",
        "In the range, to 5 minutes.",
        f"SELECT sum(documents) AS total FROM series_of({_FINE}, {RANGE})",
        unit="locale",
    ),
    stat(
        "Polarity",
        "The range's share of joy, less its shares of anger, sadness and fear.",
        f"""
        SELECT any(polarity) AS mean FROM mood_during(since = {SINCE} - 299, until = {UNTIL})
        WHERE watch = decodeURLComponent({value_of("watch")}) AND kind = {value_of("kind")}
        """,
        decimals=2,
    ),
    stat(
        "Newest document",
        "To 5 minutes, whatever the range. If the charts are empty, move the range here.",
        f"""
        SELECT toInt64(maxOrNull(time)) * 1000 AS newest
        FROM series_of({_FINE}, since = 0, {_FOR_EVER})
        """,
        unit="dateTimeAsIso",
    ),
    stat(
        "Gaps",
        "Stretches in which a source may have missed documents. They are shaded in the charts.",
        f"SELECT count() AS gaps FROM gaps_of({given('watch')}, {RANGE})",
        warn_at=1,
    ),
    stat(
        "Dead letters since",
        "Pages and rows that gave no document, and arrived after the range began. The Pipeline "
        "dashboard has the reasons.",
        f"""
        SELECT count() AS letters
        FROM dead_letters_of({given("watch")}, since = {SINCE}, {_FOR_EVER})
        """,
        warn_at=1,
    ),
    stat(
        "Paused sources",
        "As the scheduler last reported.",
        f"SELECT countIf(state = 'paused') AS paused FROM source_health {LATEST}",
        warn_at=1,
    ),
]
_VOLUME = chart(
    "Volume",
    "Documents in each bucket. An unscored one has no Chinese words of its own.",
    f"SELECT time, scored, documents - scored AS unscored FROM {_BUCKETS} ORDER BY time",
    BARS,
    {"scored": coloured("blue"), "unscored": coloured(COLOURS["neutral"])},
    min=0,
)
_SHARES = chart(
    "Shares of emotions",
    "The part of each bucket's scored documents that readers would give each label.",
    f"SELECT time, {', '.join(COLOURS)} FROM {_BUCKETS} ORDER BY time",
    BARS,
    _EMOTION_COLOURS,
    unit="percentunit",
    min=0,
    max=1,
)
_POLARITY = chart(
    "Polarity and its moving average",
    "The 95% band covers sampling and the model's error.",
    with_breaks(
        {
            "bucket": "b.polarity",
            "moving average": "b.polarity_smooth",
            **_edges("polarity", "high", "low"),
        },
        _BUCKETS,
    ),
    LINES,
    {
        "bucket": coloured(COLOURS["neutral"]) | {"custom.drawStyle": "points"},
        "moving average": coloured("blue"),
        **_band("blue", "high", "low", 20),
    },
    decimals=2,
)
_AVERAGES = chart(
    "Moving averages of emotions",
    "Each 95% band covers sampling and the model's error.",
    with_breaks(
        {name: f"b.{name}_smooth" for name in _FELT}
        | {k: v for e in _FELT for k, v in _edges(e, f"{e} high", f"{e} low").items()},
        _BUCKETS,
    ),
    LINES,
    {name: _EMOTION_COLOURS[name] for name in _FELT}
    | {k: v for e in _FELT for k, v in _band(COLOURS[e], f"{e} high", f"{e} low", 8).items()},
    unit="percentunit",
    min=0,
)
_TURN_LIST = table(
    "Turning points",
    "Significance is the change over the least that would have counted.",
    f"""
    SELECT time, series, kind, {_TURN_VALUE} AS level, {_TURN_BAND} AS "95% band", significance,
        if(confirmed, 'confirmed', 'provisional') AS state
    FROM {_TURNS} ORDER BY time DESC, significance DESC, series LIMIT 500
    """,
    {"time": narrow(170), "significance": {"decimals": 1}},
)
_POSTS = table(
    "Salient posts",
    "The strongest in feeling and the furthest spread. Drag across a chart to narrow the range.",
    f"""
    SELECT {POST}
    FROM salient_posts({given("watch", "kind", "emotion")}, {RANGE})
    ORDER BY salience DESC, posted_at, id
    """,
    POST_CELLS,
)
_EVENT_LIST = table(
    "Events",
    "The largest of the watch that the range reaches into, whatever the kind. Each is counted "
    "whole. `moodtide event ID` tells one in full.",
    f"""
    SELECT headline, state, voices, documents, feeling, began_at AS began, detected_at AS detected,
        arrayStringConcat(words, ' ') AS words, id
    FROM {_EVENTS} ORDER BY voices DESC, id LIMIT 200
    """,
    {
        **{name: narrow(100) for name in ("state", "voices", "documents", "feeling")},
        **{name: narrow(170) for name in ("began", "detected", "id")},
    },
)
# A busy watch has a thousand events a week, whose marks would hide the charts.
_EVENT_MARKS = annotation(
    "Events",
    "red",
    f"""
    SELECT detected_at AS time, encodeXMLComponent(headline) AS text,
        arrayStringConcat(arrayFilter(tag -> tag != '', [state, feeling]), ',') AS tags
    FROM {_EVENTS} WHERE detected_at >= $__fromTime AND detected_at <= $__toTime
    ORDER BY voices DESC, id LIMIT 20
    """,
)
_TURN_MARKS = annotation(
    "Turning points",
    "purple",
    f"""
    SELECT time,
        arrayStringConcat(arrayMap(turn -> turn.2, arraySort(groupArray(
            (-significance, concat(series, ' ', kind, ' at ', {_TURN_VALUE}))
        ))), ', ') AS text,
        if(min(confirmed), 'confirmed', 'provisional') AS tags
    FROM {_TURNS} GROUP BY time ORDER BY time DESC LIMIT 500
    """,
)

DASHBOARD = dashboard(
    "moodtide-emotion",
    "Emotion",
    "7d",
    [
        (3, _FIGURES),
        (9, [_EVENT_LIST]),
        (8, [_VOLUME, _SHARES]),
        (9, [_POLARITY, _AVERAGES]),
        (12, [_POSTS]),
        (8, [_TURN_LIST]),
    ],
    [
        WATCH,
        choice("kind", "Kind", "all", "personal", "news"),
        choice("grain", "Bucket", "1h", "5m", "1d"),
        choice("emotion", "Posts of", "all", *COLOURS),
    ],
    [_EVENT_MARKS, _TURN_MARKS, gaps(given("watch"))],
)
