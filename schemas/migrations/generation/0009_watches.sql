-- A watch can now be added to stored documents, by rows that hold nothing but `stamps`.
-- Those replace `admitted` and the `matches` of `mood`, which stay empty from here on.
ALTER TABLE ${database}.copies
    ADD COLUMN IF NOT EXISTS stamps SimpleAggregateFunction(groupUniqArrayArray, Array(UInt64))
        COMMENT 'one for each watch and version that match',
    ADD COLUMN IF NOT EXISTS folded SimpleAggregateFunction(max, Tuple(
        precedence UInt64, kind String, text String, prose String
    )) COMMENT 'what phrases are looked for in',
    ADD INDEX IF NOT EXISTS bigrams tupleElement(folded, 'text')
        TYPE ngrambf_v1(2, 65536, 2, 0) GRANULARITY 1;

-- Has a row until the documents that an earlier release stored have been folded and stamped.
CREATE TABLE IF NOT EXISTS ${database}.folding_owed (owed Bool)
ENGINE = MergeTree ORDER BY tuple()
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

INSERT INTO ${database}.folding_owed SELECT true FROM ${database}.copies LIMIT 1;
