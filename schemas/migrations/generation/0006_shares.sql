ALTER TABLE ${database}.copies ADD COLUMN IF NOT EXISTS author_lot SimpleAggregateFunction(max, UInt8)
    COMMENT 'which of 64 lots the author falls in, from 1, or 0 if that is not known';

-- Stored figures have the model's correction. The views add a watch's own adjustment.
-- Rows that lack `corrected` are counted again when the project is next opened.
ALTER TABLE ${database}.buckets
    ADD COLUMN IF NOT EXISTS corrected Array(Int64) COMMENT 'sums of scores, then of squares',
    ADD COLUMN IF NOT EXISTS voices Array(Int64) COMMENT 'sketches of the authors and the wordings',
    ADD COLUMN IF NOT EXISTS means Array(Nullable(Float64)) COMMENT 'polarity, then the shares',
    ADD COLUMN IF NOT EXISTS errors Array(Nullable(Float64)),
    ADD COLUMN IF NOT EXISTS sampling_errors Array(Nullable(Float64)),
    ADD COLUMN IF NOT EXISTS smooth_sampling_errors Array(Nullable(Float64));
