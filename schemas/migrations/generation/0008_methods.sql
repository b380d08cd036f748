-- A watch whose days have an earlier method is counted again when the project is next opened.
ALTER TABLE ${database}.buckets ADD COLUMN IF NOT EXISTS method UInt8
    COMMENT 'the edition of the rules for series, turns and words that wrote the row';

ALTER TABLE ${database}.story_lists ADD COLUMN IF NOT EXISTS one_in UInt32 DEFAULT 1
    COMMENT 'the stories were found in a sample of one document in so many';

-- The turn of a day that stands out alone has that day's figure, and not the average.
CREATE OR REPLACE VIEW ${database}.turns AS
WITH
    ${shares},
    [
        b.polarity_smooth, b.joy_smooth, b.anger_smooth, b.sadness_smooth,
        b.fear_smooth, b.surprise_smooth, b.neutral_smooth
    ] AS stored_smooth,
    indexOf(['polarity', 'joy', 'anger', 'sadness', 'fear', 'surprise', 'neutral'], turn.1) AS place,
    abs(turn.3 - means[place]) < abs(turn.3 - stored_smooth[place]) AS is_lone
SELECT
    watch,
    b.kind AS document_kind,
    grain,
    time,
    turn.1 AS series,
    turn.2 AS kind,
    ifNull(adjusted(if(ifNull(is_lone, 0), means, stored_smooth), watch)[place], turn.3) AS value,
    turn.4 AS prominence,
    turn.5 AS significance,
    settles_at <= (
        SELECT max(time) FROM ${database}.buckets FINAL
        WHERE watch = 'all' AND grain = '5m' AND documents > 0
    ) AS confirmed
FROM ${database}.buckets AS b FINAL
ARRAY JOIN turns AS turn;
