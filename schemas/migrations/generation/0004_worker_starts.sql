-- Where each worker process began to read a partition. Several that began at about the same
-- offset, and never signed off, may have died of a page there.
CREATE TABLE IF NOT EXISTS ${database}.worker_starts (
    partition UInt32,
    offset Int64,
    worker String COMMENT 'random, and new with each process',
    signed_off Bool,
    at DateTime('UTC') DEFAULT now()
)
ENGINE = MergeTree ORDER BY (partition, offset) TTL at + INTERVAL 7 DAY;
