-- A comment's inherited stamps count only with the version of its post that `root` names.
ALTER TABLE ${database}.copies
    ADD COLUMN IF NOT EXISTS root SimpleAggregateFunction(max, Tuple(id String, precedence UInt64))
        DEFAULT (root_id, 0);

-- Or each query would work the default out again for the rows that are stored already.
ALTER TABLE ${database}.copies MATERIALIZE COLUMN root;

-- Finds the comments of a post. It has a row for each time that a copy of a comment states.
CREATE TABLE IF NOT EXISTS ${database}.threads (root_id String, posted_at DateTime('UTC'), id String)
ENGINE = ReplacingMergeTree ORDER BY (root_id, posted_at, id)
SETTINGS index_granularity = 1024, old_parts_lifetime = 30,
    fsync_after_insert = 1, fsync_part_directory = 1;

INSERT INTO ${database}.threads
SELECT root_id, posted_at, id FROM ${database}.copies WHERE root_id != '';
