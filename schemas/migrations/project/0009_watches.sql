-- Each change of a generation's watches is a new revision of the whole list.
CREATE TABLE IF NOT EXISTS ${database}.watch_lists (
    generation UInt32,
    revision UInt32,
    list String COMMENT 'as JSON, which the other columns repeat for the views',
    numbers Array(UInt32),
    names Array(String),
    admissions Array(String) COMMENT 'a number, a space, and a source that it takes, or none for any'
)
ENGINE = MergeTree ORDER BY (generation, revision)
SETTINGS non_replicated_deduplication_window = 100, fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS ${database}.watch_fills (
    generation UInt32,
    number UInt32 COMMENT 'of a watch that was added, changed or removed',
    reached UInt32 COMMENT 'its results are up to date from this time on'
)
ENGINE = MergeTree ORDER BY (generation, number)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
