CREATE TABLE IF NOT EXISTS ${database}.audit_samples (
    name String,
    sample String COMMENT 'JSON: what it was drawn from, and hashes of its ids in order'
)
ENGINE = ReplacingMergeTree ORDER BY name
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Where each row of `adjustments` came from.
CREATE TABLE IF NOT EXISTS ${database}.audit_origins (
    model String,
    watch String,
    origin String COMMENT 'JSON'
)
ENGINE = ReplacingMergeTree ORDER BY (model, watch)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
