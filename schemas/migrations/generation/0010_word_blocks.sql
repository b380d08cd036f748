-- What each watch holds in each five minutes. A day's blocks are laid out from these rows alone.
CREATE TABLE IF NOT EXISTS ${database}.word_buckets (
    watch LowCardinality(String),
    time DateTime('UTC'),
    version Int64,
    size UInt64 COMMENT 'bytes of segmented text; 0 once the last document has gone',
    mark UInt64 COMMENT 'the sum of a hash of each document',
    hashtags Array(UInt64) COMMENT 'their hashes',
    firsts Array(String) COMMENT 'for each, the time in ten digits and the id of its first document'
)
ENGINE = ReplacingMergeTree(version) ORDER BY (watch, time)
SETTINGS index_granularity = 1024, old_parts_lifetime = 30, min_rows_to_fsync_after_merge = 1,
    fsync_after_insert = 1, fsync_part_directory = 1;

-- A block is found by a fingerprint of its documents. So it needs no version, any worker may write
-- it, and one that is lost or overwritten is only counted again.
CREATE TABLE IF NOT EXISTS ${database}.word_blocks (
    watch LowCardinality(String),
    day DateTime('UTC'),
    slot UInt32 COMMENT 'its place in the tree of its day',
    starts_at DateTime('UTC'),
    ends_at DateTime('UTC'),
    mark UInt64 COMMENT 'the sum of the marks of its buckets',
    fingerprint UInt64,
    block String COMMENT 'as streams/hotwords/packing.py writes it'
)
ENGINE = ReplacingMergeTree ORDER BY (watch, day, slot)
SETTINGS index_granularity = 16, index_granularity_bytes = 262144, merge_max_block_size = 16,
    old_parts_lifetime = 30, min_rows_to_fsync_after_merge = 1,
    fsync_after_insert = 1, fsync_part_directory = 1;
