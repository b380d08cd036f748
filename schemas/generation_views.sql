-- The views of a generation that have changed since their first migration, or came after it.
-- They hold no data, so they are replaced after any migration.

-- A row that is not `present` stays in this view, so that the window agents see where it was.
CREATE OR REPLACE VIEW ${database}.merged AS
WITH
    (
        SELECT argMax((numbers, names, admissions), revision) FROM ${project}.watch_lists
        WHERE concat('${project}_g', toString(generation)) = '${database}'
    ) AS listed,
    -- As streams/watches/stamps.py makes it.
    toUInt32(precedence + 2654435761 * tupleElement(root, 'precedence')) AS inherited
SELECT
    posted_at,
    id,
    NOT superseded
        AND id NOT IN (SELECT id FROM ${project}.erased_ids)
        AND (posted_at = 0 OR posted_at >= (SELECT max(cutoff) FROM ${project}.erased_before))
        AS present,
    tupleElement(mood, 'precedence') AS precedence,
    tupleElement(content, 'title') AS title,
    tupleElement(content, 'text') AS text,
    tupleElement(content, 'quoted') AS quoted,
    tupleElement(content, 'url') AS url,
    tupleElement(mood, 'kind') AS kind,
    tupleElement(mood, 'language') AS language,
    -- A stamp is a watch's number and the end of the precedence of a version that it matched.
    arrayPushFront(arraySort(arrayMap(
        stamp -> transform(toUInt32(bitShiftRight(stamp, 32)), listed.1, listed.2, ''),
        arrayFilter(
            stamp -> (toUInt32(stamp) = toUInt32(precedence) OR toUInt32(stamp) = inherited)
            AND arrayExists(
                source -> has(listed.3, concat(toString(bitShiftRight(stamp, 32)), ' ', source)),
                arrayPushFront(sources, '')
            ),
            stamps
        )
    )), 'all') AS watches,
    tupleElement(mood, 'model') AS model,
    tupleElement(mood, 'scored') AS scored,
    tupleElement(mood, 'emotion') AS emotion,
    tupleElement(mood, 'polarity') AS polarity,
    tupleElement(mood, 'shares') AS shares,
    -- As streams/emotion/evidence/salience.py defines it, step for step, so that both round alike.
    if(scored, floor(
        if(
            empty(shares),
            abs(polarity) * (10000 + abs(polarity)) / 2,
            (10000 - shares[6]) * arrayMax(arraySlice(shares, 1, 5))
        ) * (1 + log10(1 + toInt64(likes.3) + comments.3 + reposts.3)) / 10000
    ) / 10000, NULL) AS salience,
    tupleElement(terms, 'title') AS title_cut,
    tupleElement(terms, 'body') AS body_cut,
    tupleElement(terms, 'hashtags') AS hashtags,
    tupleElement(terms, 'author') AS author,
    tupleElement(terms, 'article') AS article,
    likes,
    comments,
    reposts,
    region,
    -- The ids of documents that were stored without a platform may show it.
    multiIf(
        c.platform != '', c.platform,
        startsWith(id, 'row-'), '',
        startsWith(id, 'http'), 'news',
        'weibo'
    ) AS platform,
    if(replied_id != '', replied_id, root_id) AS parent_id,
    root_id,
    sources,
    ever_matched,
    first_pages,
    last_pages,
    timed_by_id,
    author_lot,
    folded
FROM ${database}.copies AS c FINAL;

-- The posts that have comments. Where there are none, it reads nothing.
CREATE OR REPLACE VIEW ${database}.commented AS
SELECT id, folded FROM ${database}.merged
WHERE (SELECT count() FROM ${database}.threads) > 0
    AND present AND id IN (SELECT root_id FROM ${database}.threads);

CREATE OR REPLACE VIEW ${database}.documents AS
SELECT
    m.id AS id,
    m.posted_at AS posted_at,
    m.posted_at != 0 AS dated,
    m.kind AS kind,
    m.language AS language,
    m.title AS title,
    m.text AS text,
    m.quoted AS quoted,
    m.url AS url,
    m.hashtags AS hashtags,
    m.title_cut AS title_cut,
    m.body_cut AS body_cut,
    if(m.likes.1, m.likes.3, NULL) AS likes,
    if(m.comments.1, m.comments.3, NULL) AS comments,
    if(m.reposts.1, m.reposts.3, NULL) AS reposts,
    m.region AS region,
    arraySort(m.sources) AS sources,
    m.watches AS watches,
    m.model AS model,
    nullIf(m.emotion, '') AS emotion,
    if(m.scored, m.polarity / 10000, NULL) AS polarity,
    arrayElementOrNull(m.shares, 1) / 10000 AS joy,
    arrayElementOrNull(m.shares, 2) / 10000 AS anger,
    arrayElementOrNull(m.shares, 3) / 10000 AS sadness,
    arrayElementOrNull(m.shares, 4) / 10000 AS fear,
    arrayElementOrNull(m.shares, 5) / 10000 AS surprise,
    arrayElementOrNull(m.shares, 6) / 10000 AS neutral,
    m.salience AS salience,
    m.folded AS folded,
    toBool(bitTest(m.precedence, 63)) AS whole,
    m.article AS article,
    m.platform AS platform,
    m.parent_id AS parent_id,
    m.root_id AS root_id
FROM ${database}.merged AS m
WHERE m.present;

-- One row: the weights of this generation's model, if it has any, and the adjustments by watch.
CREATE OR REPLACE VIEW ${database}.estimator AS
WITH
    (
        SELECT any(model) FROM ${project}.generations
        WHERE concat('${project}_g', toString(number)) = '${database}'
    ) AS the_model,
    (
        SELECT JSONExtract(any(correction), 'weights', 'Array(Array(Float64))')
        FROM ${project}.corrections WHERE model = the_model
    ) AS fitted
SELECT
    fitted AS weights,
    mapFromArrays(groupArray(watch), groupArray(a.offsets)) AS offsets,
    mapFromArrays(groupArray(watch), groupArray(a.errors)) AS errors
FROM ${project}.adjustments AS a FINAL
WHERE model = the_model;

CREATE OR REPLACE VIEW ${database}.series AS
WITH
    ${shares},
    [
        b.polarity_smooth, b.joy_smooth, b.anger_smooth, b.sadness_smooth,
        b.fear_smooth, b.surprise_smooth, b.neutral_smooth
    ] AS stored_smooth,
    [
        b.polarity_smooth_error, b.joy_smooth_error, b.anger_smooth_error, b.sadness_smooth_error,
        b.fear_smooth_error, b.surprise_smooth_error, b.neutral_smooth_error
    ] AS stored_smooth_errors,
    adjusted(means, watch) AS shown,
    adjusted_errors(means, errors, sampling_errors, watch) AS shown_errors,
    adjusted(stored_smooth, watch) AS smooth,
    adjusted_errors(stored_smooth, stored_smooth_errors, smooth_sampling_errors, watch)
        AS smooth_errors,
    arrayMap(
        (mean, error, at) -> if(mean IS NULL, NULL, greatest(mean - 1.96 * error, -(at = 1))),
        shown, shown_errors, arrayEnumerate(shown)
    ) AS low,
    arrayMap(
        (mean, error) -> if(mean IS NULL, NULL, least(mean + 1.96 * error, 1)), shown, shown_errors
    ) AS high
SELECT
    watch,
    kind,
    grain,
    time,
    documents,
    scored,
    shown[1] AS polarity,
    shown_errors[1] AS polarity_error,
    smooth[1] AS polarity_smooth,
    smooth_errors[1] AS polarity_smooth_error,
    shown[2] AS joy,
    shown_errors[2] AS joy_error,
    smooth[2] AS joy_smooth,
    smooth_errors[2] AS joy_smooth_error,
    shown[3] AS anger,
    shown_errors[3] AS anger_error,
    smooth[3] AS anger_smooth,
    smooth_errors[3] AS anger_smooth_error,
    shown[4] AS sadness,
    shown_errors[4] AS sadness_error,
    smooth[4] AS sadness_smooth,
    smooth_errors[4] AS sadness_smooth_error,
    shown[5] AS fear,
    shown_errors[5] AS fear_error,
    smooth[5] AS fear_smooth,
    smooth_errors[5] AS fear_smooth_error,
    shown[6] AS surprise,
    shown_errors[6] AS surprise_error,
    smooth[6] AS surprise_smooth,
    smooth_errors[6] AS surprise_smooth_error,
    shown[7] AS neutral,
    shown_errors[7] AS neutral_error,
    smooth[7] AS neutral_smooth,
    smooth_errors[7] AS neutral_smooth_error,
    low[1] AS polarity_low, high[1] AS polarity_high,
    low[2] AS joy_low, high[2] AS joy_high,
    low[3] AS anger_low, high[3] AS anger_high,
    low[4] AS sadness_low, high[4] AS sadness_high,
    low[5] AS fear_low, high[5] AS fear_high,
    low[6] AS surprise_low, high[6] AS surprise_high,
    low[7] AS neutral_low, high[7] AS neutral_high,
    labelled,
    [
        b.polarity_sum, b.joy_sum, b.anger_sum, b.sadness_sum,
        b.fear_sum, b.surprise_sum, b.neutral_sum
    ] AS sums,
    arraySlice(corrected, 1, 7) AS corrected_sums
FROM ${database}.buckets AS b FINAL
WHERE documents > 0;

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

CREATE OR REPLACE VIEW ${database}.stories AS
WITH
    ${shares},
    adjusted(arrayConcat([story.6], story.7), watch) AS shown
SELECT
    watch,
    starts_at,
    ends_at,
    place,
    story.1 AS score,
    story.2 AS words,
    arrayMap(tag -> tag.1, story.3) AS hashtags,
    arrayMap(tag -> tag.2, story.3) AS hashtags_began_at,
    story.4 AS documents,
    story.5 AS voices,
    shown[1] AS polarity,
    shown[2] AS joy,
    shown[3] AS anger,
    shown[4] AS sadness,
    shown[5] AS fear,
    shown[6] AS surprise,
    shown[7] AS neutral,
    tupleElement(story.8, 2) AS first_at,
    tupleElement(story.8, 4) AS first_url,
    story.10 AS peak_at,
    story.11 AS peak_documents,
    tupleElement(story.9, 1) AS id,
    tupleElement(story.9, 3) AS text,
    tupleElement(story.9, 4) AS url
FROM ${database}.story_lists FINAL
ARRAY JOIN stories AS story, arrayEnumerate(stories) AS place;

CREATE OR REPLACE VIEW ${database}.event_documents AS
SELECT watch, event, toDateTime(key.1, 'UTC') AS posted_at, key.2 AS id
FROM (
    SELECT watch, part.1 AS event, part.6 AS keys
    FROM ${database}.event_days FINAL ARRAY JOIN parts AS part WHERE event != ''
)
ARRAY JOIN keys AS key;

-- As streams/events/bursts/chains.py puts parts together, and as `Event.state` judges them.
-- It has every event with a document in the range. One that is weeks away from it may be cut.
CREATE OR REPLACE VIEW ${database}.events_near AS
WITH
    ${shares},
    (
        SELECT toInt64(max(newest)) FROM ${database}.subject_days FINAL WHERE watch = 'all'
    ) AS the_newest,
    -- As streams/events/telling/feeling.py chooses whose mood it is.
    personal[2] >= least(8, whole[2] - personal[2]) AS is_personal,
    if(is_personal, personal, arrayMap((both, some) -> both - some, whole, personal)) AS sums,
    adjusted(
        estimated(
            arrayMap(at -> sums[at], range(4, 18, 2)), arraySlice(sums, 18, 7), sums[2], sums[3]
        ),
        watch
    ) AS shown,
    arrayCount(at -> at > the_newest - 10800 AND at <= the_newest, heard) AS lately,
    arrayCount(at -> at > the_newest - 21600 AND at <= the_newest - 10800, heard) AS earlier
SELECT
    watch,
    id,
    toDateTime(arrayMin(times), 'UTC') AS began_at,
    toDateTime(detected, 'UTC') AS detected_at,
    toDateTime(arrayMax(times), 'UTC') AS last_at,
    multiIf(
        the_newest - detected < 3600, 'emerging',
        the_newest - arrayMax(times) >= 43200, 'over',
        lately > earlier, 'growing',
        'fading'
    ) AS state,
    gist.1 AS headline,
    gist.2 AS words,
    length(times) AS documents,
    length(heard) AS voices,
    most_copies AS copies,
    if(is_personal, 'personal', 'news') AS mood_kind,
    sums[2] AS scored,
    shown[1] AS polarity,
    shown[2] AS joy,
    shown[3] AS anger,
    shown[4] AS sadness,
    shown[5] AS fear,
    shown[6] AS surprise,
    shown[7] AS neutral
FROM (
    SELECT
        watch,
        part.1 AS id,
        minIf(part.5[1].1, notEmpty(part.5)) AS detected,
        groupArrayArray(arrayMap(key -> key.1, part.6)) AS times,
        groupArrayArray(part.7) AS heard,
        argMax(part.8, (
            notEmpty(part.5) OR part.8.1 != '',
            round(log2(length(part.7) + 1) - toUInt32(toDate(left(part.3, 8))), 6),
            part.3,
            -toInt64(day)
        )) AS gist,
        max(part.8.3) AS most_copies,
        sumForEach(part.9) AS whole,
        sumForEach(part.10) AS personal
    FROM ${database}.event_days FINAL
    ARRAY JOIN parts AS part
    WHERE id != ''
        AND day BETWEEN greatest({since:Int64} - 16 * 86400, 0) AND {until:Int64} + 16 * 86400
    GROUP BY watch, id
)
WHERE notEmpty(times);

CREATE OR REPLACE VIEW ${database}.events AS
SELECT * FROM ${database}.events_near(since = 0, until = 4000000000);
