"""The JSON Schemas of the replies. A later release may add keys to any object."""

from typing import Any

from moodtide.queries.results import TREND_COLUMNS
from schemas.settings.watches import KINDS
from streams.core.labels import EMOTIONS
from streams.emotion.similarity.normalized import SERIES
from streams.events.phases import PHASES

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
_TIME: Schema = {"type": "string", "format": "date-time"}
_WHOLE: Schema = {"type": "integer"}
_NUMBER: Schema = {"type": "number"}
_FLAG: Schema = {"type": "boolean"}


def record(**keys: Schema) -> Schema:
    return {"type": "object", "properties": keys, "required": list(keys)}


def listed(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _maybe(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _each(names: str | tuple[str, ...], schema: Schema) -> dict[str, Schema]:
    return dict.fromkeys(names.split() if isinstance(names, str) else names, schema)


def _pair(item: Schema) -> Schema:
    return listed(item) | {"minItems": 2, "maxItems": 2}


_MOOD = _each(("polarity", *EMOTIONS), _maybe(_NUMBER))
_MARKS = listed(_pair(_WHOLE)) | {"description": "Each cue's start and end, in code points."}
_MOVE: dict[str, Schema] = {"series": {"enum": list(SERIES)}, "kind": {"enum": ["peak", "trough"]}}
_TURN = {"time": _TIME, **_MOVE, "value": _NUMBER, "prominence": _NUMBER}
_SPAN = _each("start end", _TIME)
_COUNTS = {"type": "object", "additionalProperties": _WHOLE}

SHAPES: dict[str, Schema] = {
    "Bucket": record(
        time=_TIME, documents=_WHOLE, scored=_WHOLE, **_each(TREND_COLUMNS[3:], _maybe(_NUMBER))
    ),
    "Turn": record(**_TURN, confirmed=_FLAG, episode=_TIME),
    "Word": record(word=TEXT, score=_NUMBER, tf=_WHOLE, df=_WHOLE),
    "WordBucket": record(time=_TIME, documents=_WHOLE, share=_NUMBER, rank=_maybe(_WHOLE), **_MOOD),
    "Feature": record(emotion=TEXT, cue=TEXT, documents=_WHOLE, share=_NUMBER),
    "Gap": record(source=TEXT, starts_at=_TIME, ends_at=_maybe(_TIME), reason=TEXT),
    "Post": record(
        **_each("id language title text quoted url region model", TEXT),
        posted_at=_maybe(_TIME),
        kind={"enum": list(KINDS)},
        **_each("likes comments reposts", _maybe(_WHOLE)),
        **_each("sources watches", listed(TEXT)),
        emotion={"enum": [*EMOTIONS, None]},
        **_MOOD,
        salience=_maybe(_NUMBER),
        cues=_maybe(listed(TEXT)),
        **_each("marks title_marks", _MARKS),
    ),
    "Phase": record(
        **_SPAN, documents=_WHOLE, words=listed(named("Word")), posts=listed(named("Post"))
    ),
    "Episode": record(
        time=_TIME,
        **_SPAN,
        confirmed=_FLAG,
        turns=listed(record(**_TURN)),
        background_days=_WHOLE,
        subjects=listed(
            record(
                **_MOVE,
                share=_NUMBER,
                **_each("words hashtags", listed(TEXT)),
                post=_maybe(named("Post")),
            )
        ),
        features=listed(named("Feature")),
        **_each(PHASES, named("Phase")),
    ),
    "Story": record(
        **_each("words hashtags ids", listed(TEXT)),
        score=_NUMBER,
        **_each("documents voices peak_documents", _WHOLE),
        **_MOOD,
        **_each("first_at peak_at posted_at", _TIME),
        hashtags_began_at=listed(_TIME),
        **_each("first_id first_text first_url id text url", TEXT),
    ),
    "Match": record(
        watch=TEXT,
        **_SPAN,
        **_each("distance stretch size", _NUMBER),
        documents=_WHOLE,
        hashtags=listed(TEXT),
        shape=listed(_maybe(_NUMBER)),
    ),
    "Lead": record(
        **_each("watch against", TEXT),
        **_SPAN,
        series=listed(TEXT),
        related=_FLAG,
        leader=_maybe(TEXT),
        **_each("lead lead_least lead_most", _maybe(_WHOLE)),
        correlation=_maybe(_NUMBER),
        reach=_WHOLE,
    ),
    "Project": record(
        **_each("timezone stamp results_stamp", TEXT),
        generation=_maybe(_WHOLE),
        watches=listed(
            record(
                name=TEXT,
                within=_maybe(TEXT),
                documents=_WHOLE,
                **_each("first last", _maybe(_TIME)),
            )
        ),
        sources=listed(TEXT),
    ),
    "Crawl": record(
        at=_TIME,
        nodes=listed(
            record(
                name=TEXT,
                **_each("weight share", _NUMBER),
                **_each("pending completed failed", _WHOLE),
            )
        ),
        sources=listed(
            record(
                **_each("name state advice", TEXT),
                **_each("queued pages failed", _WHOLE),
                last_page_at=_maybe(_TIME),
            )
        ),
        gaps=listed(named("Gap")),
    ),
    "Status": record(
        **_each("generation results_bytes", _WHOLE),
        **_each("previous log_bytes", _maybe(_WHOLE)),
        unfinished=listed(_WHOLE),
        model=TEXT,
        documents=_COUNTS,
        span=_maybe(_pair(_TIME)),
        retention_days=_maybe(_NUMBER),
        log=_maybe(record(pages=_WHOLE, working=_FLAG, lag=_COUNTS)),
        crawl=_maybe(named("Crawl")),
        dead_letters=listed(
            record(**_each("source reason origin item detail", TEXT), letters=_WHOLE, last_at=_TIME)
        ),
        warnings=listed(TEXT),
    ),
    "Error": record(error=TEXT),
}
