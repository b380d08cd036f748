"""Whether the data is complete: sources, crawler nodes, lag and dead letters."""

from deploy.grafana.source.common import BARS, LINES, gaps, narrow
from deploy.grafana.source.parts import chart, dashboard, stat, table
from deploy.grafana.source.sql import LATEST, RANGE

_SILENT_SECONDS = 120  # four reports missed
_BY_NAME = "${__field.labels.name}"
_AGE = "dateDiff('second', nullIf(toDateTime(max(at)), toDateTime(0)), now()) AS age"
_DEAD = f"dead_letters_of(watch = 'all', {RANGE})"
_STATE_COLOURS = {"crawling": "green", "waiting": "text", "paused": "red"}

_FIGURES = [
    stat(
        "Scheduler last heard",
        "Workers store its reports, so this also ages while none runs.",
        f"SELECT {_AGE} FROM source_health",
        _SILENT_SECONDS,
        unit="s",
        noValue="never",
    ),
    stat(
        "Workers last heard",
        "Workers with the role enrich report, while they reach both Kafka and ClickHouse.",
        f"SELECT {_AGE} FROM lag_reports",
        _SILENT_SECONDS,
        unit="s",
        noValue="never",
    ),
    stat(
        "Agents with no worker",
        "Their results stand still. `moodtide status` names the roles to start.",
        f"""
        SELECT sumOrNull(unstaffed) AS agents FROM lag_reports FINAL
        WHERE at = (SELECT max(at) FROM lag_reports) AND at > now() - {_SILENT_SECONDS}
        """,
        warn_at=1,
        noValue="unknown",
    ),
    stat(
        "Pages waiting",
        "In Kafka and not yet stored. Unknown while no worker reports.",
        f"""
        SELECT argMaxOrNull(messages, at) AS pages FROM lag_reports
        WHERE agent = 'enrich' AND at > now() - {_SILENT_SECONDS}
        """,
        unit="locale",
        noValue="unknown",
    ),
    stat("Dead letters", "In the range.", f"SELECT count() AS letters FROM {_DEAD}", warn_at=1),
]
_SOURCES = table(
    "Sources",
    "As the scheduler last reported.",
    f"""
    SELECT name AS source, state, queued, pages, failed, last_page_at AS "last page", advice
    FROM source_health {LATEST} ORDER BY state != 'paused', name
    """,
    {
        "source": narrow(200),
        "state": {
            "custom.width": 100,
            "custom.cellOptions": {"type": "color-text"},
            "mappings": [
                {"type": "value", "options": {s: {"color": c} for s, c in _STATE_COLOURS.items()}}
            ],
        },
        **{count: narrow(90) for count in ("queued", "pages", "failed")},
        "last page": narrow(170),
    },
)
_PAGES = chart(
    "Pages fetched",
    "By source, in each interval.",
    """
    SELECT time, name,
        greatest(0, last - lagInFrame(last, 1, first) OVER (PARTITION BY name ORDER BY time))
        AS fetched
    FROM (
        SELECT $__timeInterval(at) AS time, name,
            argMin(pages, at) AS first, argMax(pages, at) AS last
        FROM source_health WHERE $__timeFilter(at) GROUP BY time, name
    )
    ORDER BY time, name
    """,
    BARS,
    displayName=_BY_NAME,
    min=0,
)
_LAG = chart(
    "Lag",
    "The most messages that each agent was behind: pages for enrich, and notices for the others. "
    "A break in the lines means that no worker reported.",
    """
    SELECT $__timeInterval(at) AS time,
        maxOrNullIf(messages, agent = 'enrich') AS enrich,
        maxOrNullIf(messages, agent = 'emotion') AS emotion,
        maxOrNullIf(messages, agent = 'counting') AS counting,
        maxOrNullIf(messages, agent = 'hotwords') AS "hot words",
        maxOrNullIf(messages, agent = 'events') AS events
    FROM lag_reports WHERE $__timeFilter(at)
    GROUP BY time ORDER BY time WITH FILL STEP $__interval_s
    """,
    LINES,
    min=0,
)
_WEIGHTS = chart(
    "Node weights",
    "Tasks completed a minute of having work. Tasks and partitions are shared out by them.",
    """
    SELECT $__timeInterval(at) AS time, name, avg(weight) AS mean_weight
    FROM node_health WHERE $__timeFilter(at) GROUP BY time, name ORDER BY time, name
    """,
    BARS,
    displayName=_BY_NAME,
    min=0,
)
_NODES = table(
    "Crawler nodes",
    "As the scheduler last reported.",
    f"""
    SELECT name AS node, weight, share, pending, completed, failed
    FROM node_health {LATEST} ORDER BY name
    """,
    {"share": {"unit": "percentunit"}},
)
_DEAD_LETTERS = table(
    "Dead letters by reason",
    "Pages and rows that gave no document. Mend the cause, and `moodtide replay` tries them again.",
    f"""
    SELECT source, reason, count() AS letters, max(last_at) AS latest,
        argMax(
            arrayStringConcat(arrayFilter(part -> part != '', [origin, item, detail]), ': '),
            (last_at, item)
        ) AS example
    FROM {_DEAD} GROUP BY source, reason ORDER BY letters DESC, source, reason LIMIT 200
    """,
    {"source": narrow(200), "reason": narrow(240), "letters": narrow(90), "latest": narrow(170)},
)
_GAPS = table(
    "Gaps",
    "Stretches in which a source may have missed documents. One with no end still lasts.",
    f"""
    SELECT source, starts_at AS began, ends_at AS ended, reason
    FROM gaps_of(watch = 'all', {RANGE}) ORDER BY starts_at DESC, source, reason LIMIT 500
    """,
    {"source": narrow(200), "began": narrow(170), "ended": narrow(170)},
)

DASHBOARD = dashboard(
    "moodtide-pipeline",
    "Pipeline",
    "6h",
    [
        (3, _FIGURES[:3]),
        (3, _FIGURES[3:]),
        (7, [_SOURCES]),
        (8, [_PAGES, _LAG]),
        (8, [_WEIGHTS, _NODES]),
        (7, [_DEAD_LETTERS]),
        (7, [_GAPS]),
    ],
    annotations=[gaps("watch = 'all'")],
)
