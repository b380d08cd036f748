"""`moodtide features`"""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import COLOURS, show_table
from moodtide.queries.catalog.features import FeatureRow, features
from moodtide.queries.catalog.posts import PostFilters


def show_features(context: QueryContext) -> None:
    context.show(features(context.results, context.request(PostFilters)), _table)


command = query_command(features)(show_features)


def _table(rows: Sequence[FeatureRow]) -> None:
    show_table(
        ["emotion", "~its most typical cues, and the posts that have each"],
        (
            [
                Text(emotion, COLOURS.get(emotion, "")),
                ", ".join(f"{row.cue} {row.documents:,}" for row in some),
            ]
            for emotion, some in groupby(rows, lambda row: row.emotion)
        ),
    )
