CREATE TABLE IF NOT EXISTS ${database}.corrections (model String, correction String COMMENT 'JSON')
ENGINE = ReplacingMergeTree ORDER BY model
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- A row of empty arrays removes a watch's adjustment.
CREATE TABLE IF NOT EXISTS ${database}.adjustments (
    model String,
    watch String,
    version UInt64,
    offsets Array(Float64) COMMENT 'added to the six shares',
    errors Array(Float64) COMMENT 'their standard errors, after that of polarity'
)
ENGINE = ReplacingMergeTree(version) ORDER BY (model, watch)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
