-- The hash under which a document was stored before its platform's own id was known. It keeps that.
CREATE TABLE IF NOT EXISTS ${database}.former_ids (
    id String,
    former String,
    erased Bool COMMENT 'of several, an erased one counts'
)
ENGINE = ReplacingMergeTree ORDER BY (id, former, erased)
SETTINGS index_granularity = 256, fsync_after_insert = 1, fsync_part_directory = 1;
