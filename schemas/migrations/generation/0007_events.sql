-- The voices of each hashtag, word and feeling on a day, with which later days are compared.
CREATE TABLE IF NOT EXISTS ${database}.subject_days (
    watch LowCardinality(String),
    day DateTime('UTC'),
    version Int64 COMMENT 'the last notice offset consumed before the documents were read',
    hashes Array(UInt64) COMMENT 'of the subjects, ascending',
    voices Array(UInt32),
    stream Int64 COMMENT 'the voices in all that was collected',
    busiest Int64 COMMENT 'the voices in the fullest hour of the watch',
    newest DateTime('UTC') COMMENT 'of all that was collected',
    sources Map(String, UInt32) COMMENT 'the time of the first document of each'
)
ENGINE = ReplacingMergeTree(version) ORDER BY (watch, day)
SETTINGS index_granularity = 2, old_parts_lifetime = 30,
    fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- What a day has of each event, as streams/events/bursts/parts.py describes it.
CREATE TABLE IF NOT EXISTS ${database}.event_days (
    watch LowCardinality(String),
    day DateTime('UTC'),
    version Int64,
    parts Array(Tuple(
        event String,
        origin UInt32,
        id String,
        follows String,
        subjects Array(Tuple(
            detected_at UInt32,
            sort UInt8,
            name String,
            headline String,
            shown_by Array(Tuple(UInt32, String)),
            profile Array(Tuple(String, Float64)),
            usual Array(Tuple(String, Float64))
        )),
        documents Array(Tuple(UInt32, String)),
        heard_at Array(UInt32),
        gist Tuple(headline String, words Array(String), copies UInt64, copied_id String),
        totals Array(Int64),
        personal_totals Array(Int64)
    ))
)
ENGINE = ReplacingMergeTree(version) ORDER BY (watch, day)
SETTINGS index_granularity = 2, old_parts_lifetime = 30,
    fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

CREATE VIEW IF NOT EXISTS ${database}.event_documents AS
SELECT watch, event, toDateTime(key.1, 'UTC') AS posted_at, key.2 AS id
FROM (
    SELECT watch, part.1 AS event, part.6 AS keys
    FROM ${database}.event_days FINAL ARRAY JOIN parts AS part WHERE event != ''
)
ARRAY JOIN keys AS key;

-- As streams/events/bursts/chains.py puts parts together, and as `Event.state` judges them.
CREATE VIEW IF NOT EXISTS ${database}.events AS
WITH
    ${shares},
    (
        SELECT toInt64(max(newest)) FROM ${database}.subject_days FINAL WHERE watch = 'all'
    ) AS the_newest,
    -- As streams/events/telling/feeling.py chooses whose mood it is.
    personal[2] >= least(8, whole[2] - personal[2]) AS is_personal,
    if(is_personal, personal, arrayMap((both, some) -> both - some, whole, personal)) AS sums,
    adjusted(
        estimated(
            arrayMap(at -> sums[at], range(4, 18, 2)), arraySlice(sums, 18, 7), sums[2], sums[3]
        ),
        watch
    ) AS shown,
    arrayCount(at -> at > the_newest - 10800 AND at <= the_newest, heard) AS lately,
    arrayCount(at -> at > the_newest - 21600 AND at <= the_newest - 10800, heard) AS earlier
SELECT
    watch,
    id,
    toDateTime(arrayMin(times), 'UTC') AS began_at,
    toDateTime(detected, 'UTC') AS detected_at,
    toDateTime(arrayMax(times), 'UTC') AS last_at,
    multiIf(
        the_newest - detected < 3600, 'emerging',
        the_newest - arrayMax(times) >= 43200, 'over',
        lately > earlier, 'growing',
        'fading'
    ) AS state,
    gist.1 AS headline,
    gist.2 AS words,
    length(times) AS documents,
    length(heard) AS voices,
    most_copies AS copies,
    if(is_personal, 'personal', 'news') AS mood_kind,
    sums[2] AS scored,
    shown[1] AS polarity,
    shown[2] AS joy,
    shown[3] AS anger,
    shown[4] AS sadness,
    shown[5] AS fear,
    shown[6] AS surprise,
    shown[7] AS neutral
FROM (
    SELECT
        watch,
        part.1 AS id,
        minIf(part.5[1].1, notEmpty(part.5)) AS detected,
        groupArrayArray(arrayMap(key -> key.1, part.6)) AS times,
        groupArrayArray(part.7) AS heard,
        argMax(part.8, (
            notEmpty(part.5),
            round(log2(length(part.7) + 1) - toUInt32(toDate(left(part.3, 8))), 6),
            part.3
        )) AS gist,
        max(part.8.3) AS most_copies,
        sumForEach(part.9) AS whole,
        sumForEach(part.10) AS personal
    FROM ${database}.event_days FINAL
    ARRAY JOIN parts AS part
    WHERE id != ''
    GROUP BY watch, id
)
WHERE notEmpty(times);

-- Has a row until the events of the documents that an earlier release stored have been found.
CREATE TABLE IF NOT EXISTS ${database}.events_owed (owed Bool)
ENGINE = MergeTree ORDER BY tuple()
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

INSERT INTO ${database}.events_owed SELECT true FROM ${database}.copies LIMIT 1;
