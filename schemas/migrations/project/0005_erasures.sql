-- Hashes of erased texts and of how they start, by which quotations of them are known.
CREATE TABLE IF NOT EXISTS ${database}.erased_texts (digest UInt64)
ENGINE = MergeTree ORDER BY digest
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Hashes of the links that `erase` was given, so that it can be run again once their rows are gone.
CREATE TABLE IF NOT EXISTS ${database}.erased_links (digest UInt64)
ENGINE = ReplacingMergeTree ORDER BY digest
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Where an erasure that is not yet finished has taken quotations out of other documents.
CREATE TABLE IF NOT EXISTS ${database}.unquoted_buckets (bucket DateTime('UTC'))
ENGINE = ReplacingMergeTree ORDER BY bucket
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
