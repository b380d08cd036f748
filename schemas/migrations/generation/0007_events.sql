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

-- Has a row until the events of the documents that an earlier release stored have been found.
CREATE TABLE IF NOT EXISTS ${database}.events_owed (owed Bool)
ENGINE = MergeTree ORDER BY tuple()
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

INSERT INTO ${database}.events_owed SELECT true FROM ${database}.copies LIMIT 1;
