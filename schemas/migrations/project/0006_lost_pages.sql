-- The last time at which every page of a partition had been read, and where the partition ended.
CREATE TABLE IF NOT EXISTS ${database}.read_marks (
    log_id String,
    partition UInt32,
    offset Int64,
    at DateTime('UTC')
)
ENGINE = ReplacingMergeTree(at) ORDER BY (log_id, partition);

-- Pages that Kafka deleted before any worker had read them: from `first`, and before `until`.
CREATE TABLE IF NOT EXISTS ${database}.lost_pages (
    log_id String,
    partition UInt32,
    first Int64,
    until Int64,
    noticed_at DateTime('UTC')
)
ENGINE = ReplacingMergeTree(until) ORDER BY (log_id, partition, first)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
