-- A watch whose days have an earlier method is counted again when the project is next opened.
ALTER TABLE ${database}.buckets ADD COLUMN IF NOT EXISTS method UInt8
    COMMENT 'the edition of the rules for series, turns and words that wrote the row';

ALTER TABLE ${database}.story_lists ADD COLUMN IF NOT EXISTS one_in UInt32 DEFAULT 1
    COMMENT 'the stories were found in a sample of one document in so many';
