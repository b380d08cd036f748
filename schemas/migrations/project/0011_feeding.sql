-- The feeder's latest word on each folder and inbox. It quotes no row.
CREATE TABLE IF NOT EXISTS ${database}.feed_reports (
    source String,
    at DateTime64(3, 'UTC'),
    report String COMMENT 'JSON'
)
ENGINE = ReplacingMergeTree(at) ORDER BY source;
