"""Pieces of the panels' SQL."""

from collections.abc import Mapping

SINCE, UNTIL = "toUInt32($__fromTime)", "toUInt32($__toTime)"
RANGE = f"since = {SINCE}, until = {UNTIL}"
LATEST = "FINAL WHERE at = (SELECT max(at) FROM source_health)"  # of the scheduler's snapshots
# A cell is made a link whatever it holds, so it may hold nothing but a web address.
LINK = "if(match(url, '(?i)^https?://'), url, '') AS link"
POST = f"""posted_at AS posted, leftUTF8(trimLeft(concat(title, ' ', text)), 300) AS post,
    emotion, salience, likes, comments, reposts, {LINK}"""


def given(*variables: str) -> str:
    """As a view's parameters. Grafana's quoting formats let a backslash end the string."""
    return ", ".join(f"{name} = {value_of(name)}" for name in variables)


def value_of(variable: str) -> str:
    return f"'${{{variable}:percentencode}}'"


def with_breaks(columns: Mapping[str, str], buckets: str) -> str:
    """Adds a row of nulls after each run of buckets, or a line would be drawn across the hole.

    `WITH FILL` cannot do it, since a day may have 23 or 25 hours. The columns call a bucket `b`.
    """
    chosen = ", ".join(
        f'if(hole > 0, NULL, {value}) AS "{name}"' for name, value in columns.items()
    )
    return f"""
        WITH transform(grain, ['5m', '1h'], [300, 3600], 86400) AS step
        SELECT b.time + hole * step AS time, {chosen}
        FROM (
            SELECT *,
                max(time) OVER (ORDER BY time ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING) AS next
            FROM {buckets}
        ) AS b
        ARRAY JOIN range(1 + (next - b.time > 1.5 * step)) AS hole
        ORDER BY time
    """
