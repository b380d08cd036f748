-- What Grafana reads. They rest on the stable views, so a replay does not touch them, and they run
-- with their definer's rights, so Grafana's user needs no grant on a generation's database.
--
-- Times are Unix seconds. Free text comes percent-encoded, the one format of Grafana's in which
-- neither a quote nor a backslash can end the string.

CREATE OR REPLACE VIEW ${database}.watches SQL SECURITY DEFINER AS
SELECT 'all' AS name, emptyArrayString() AS sources
UNION ALL
SELECT entry.1, entry.2.1
FROM (
    SELECT argMax(list, revision) AS latest FROM ${database}.watch_lists
    WHERE generation = (SELECT number FROM ${database}.generation)
)
ARRAY JOIN JSONExtract(
    latest, 'entries', 'Array(Tuple(name String, watch Tuple(sources Array(String), name String)))'
) AS entry
WHERE entry.2.2 != '';

-- Every bucket that the range reaches into.
CREATE OR REPLACE VIEW ${database}.series_of SQL SECURITY DEFINER AS
SELECT * FROM ${database}.series
WHERE watch = decodeURLComponent({watch:String}) AND kind = {kind:String} AND grain = {grain:String}
    AND time > {since:Int64} - transform({grain:String}, ['5m', '1h'], [300, 3600], 86400)
    AND time <= {until:Int64};

-- The anger rule of the first release reads it, and so may a user's copy of that rule.
CREATE OR REPLACE VIEW ${database}.series_during SQL SECURITY DEFINER AS
SELECT * FROM ${database}.series WHERE grain = '5m' AND time BETWEEN {since:Int64} AND {until:Int64};

-- A range's figures come from its sums. The mean of its buckets' figures would be less right.
CREATE OR REPLACE VIEW ${database}.mood_during SQL SECURITY DEFINER AS
WITH ${shares}, adjusted(estimated(totals, corrected_totals, all_scored, all_labelled), watch) AS shown
SELECT watch, kind, all_documents AS documents, all_scored AS scored, shown[1] AS polarity,
    shown[2] AS joy, shown[3] AS anger, shown[4] AS sadness, shown[5] AS fear,
    shown[6] AS surprise, shown[7] AS neutral
FROM (
    SELECT watch, kind, sum(documents) AS all_documents, sum(scored) AS all_scored,
        sum(labelled) AS all_labelled, sumForEach(sums) AS totals,
        sumForEach(corrected_sums) AS corrected_totals
    FROM ${database}.series WHERE grain = '5m' AND time BETWEEN {since:Int64} AND {until:Int64}
    GROUP BY watch, kind
);

-- A turn's band is that of the moving average, or of a day that stands out alone.
CREATE OR REPLACE VIEW ${database}.turns_of SQL SECURITY DEFINER AS
WITH
    indexOf(['polarity', 'joy', 'anger', 'sadness', 'fear', 'surprise', 'neutral'], t.series) AS place,
    1.96 * if(abs(t.value - b.own[place]) < abs(t.value - b.smooth[place]),
        b.own_errors[place], b.smooth_errors[place]) AS margin
SELECT t.*,
    if(margin IS NULL, NULL, greatest(t.value - margin, -(place = 1))) AS low,
    if(margin IS NULL, NULL, least(t.value + margin, 1)) AS high
FROM (
    SELECT * FROM ${database}.turns
    WHERE watch = decodeURLComponent({watch:String}) AND document_kind = {kind:String}
        AND grain = {grain:String}
        AND time > {since:Int64} - transform({grain:String}, ['5m', '1h'], [300, 3600], 86400)
        AND time <= {until:Int64}
) AS t
LEFT JOIN (
    SELECT time AS start,
        [polarity, joy, anger, sadness, fear, surprise, neutral] AS own,
        [
            polarity_error, joy_error, anger_error, sadness_error,
            fear_error, surprise_error, neutral_error
        ] AS own_errors,
        [
            polarity_smooth, joy_smooth, anger_smooth, sadness_smooth,
            fear_smooth, surprise_smooth, neutral_smooth
        ] AS smooth,
        [
            polarity_smooth_error, joy_smooth_error, anger_smooth_error, sadness_smooth_error,
            fear_smooth_error, surprise_smooth_error, neutral_smooth_error
        ] AS smooth_errors
    FROM ${database}.series
    WHERE watch = decodeURLComponent({watch:String}) AND kind = {kind:String}
        AND grain = {grain:String} AND time BETWEEN {since:Int64} - 90000 AND {until:Int64}
) AS b ON t.time = b.start;

-- `feeling` is as in the table of `moodtide events`: from 8 scored documents, and a share of 10%.
CREATE OR REPLACE VIEW ${database}.events_of SQL SECURITY DEFINER AS
WITH arrayMap(share -> ifNull(share, 0), [joy, anger, sadness, fear, surprise]) AS felt
SELECT *, multiIf(
    scored < 8 OR joy IS NULL, '',
    arrayMax(felt) < 0.1, 'neutral',
    ['joy', 'anger', 'sadness', 'fear', 'surprise'][indexOf(felt, arrayMax(felt))]
) AS feeling
FROM ${database}.events_near(since = {since:Int64}, until = {until:Int64})
WHERE watch = decodeURLComponent({watch:String})
    AND began_at <= {until:Int64} AND last_at >= {since:Int64};

CREATE OR REPLACE VIEW ${database}.gaps_of SQL SECURITY DEFINER AS
WITH (
    SELECT any(sources) FROM ${database}.watches WHERE name = decodeURLComponent({watch:String})
) AS drawn_on
SELECT * FROM ${database}.gaps
WHERE (empty(drawn_on) OR has(drawn_on, source))
    AND starts_at <= {until:Int64} AND (ends_at IS NULL OR ends_at > {since:Int64});

-- A row that fails in the same way each time that its file is imported counts once.
CREATE OR REPLACE VIEW ${database}.dead_letters_of SQL SECURITY DEFINER AS
WITH (
    SELECT any(sources) FROM ${database}.watches WHERE name = decodeURLComponent({watch:String})
) AS drawn_on
SELECT source, reason, origin, item, detail, max(arrived_at) AS last_at
FROM ${database}.dead_letters
WHERE (empty(drawn_on) OR has(drawn_on, source))
    AND arrived_at BETWEEN {since:Int64} AND {until:Int64}
GROUP BY source, reason, origin, item, detail, if(run = '', (partition, offset), (0, 0));

-- The keys are found first, so that only the chosen texts are read.
CREATE OR REPLACE VIEW ${database}.salient_posts SQL SECURITY DEFINER AS
SELECT id, posted_at, title, text, url, emotion, salience, likes, comments, reposts
FROM ${database}.documents
WHERE (posted_at, id) IN (
    SELECT posted_at, id FROM ${database}.documents
    WHERE posted_at BETWEEN greatest({since:Int64}, 1) AND {until:Int64}
        AND has(watches, decodeURLComponent({watch:String})) AND salience IS NOT NULL
        AND ({kind:String} = 'all' OR kind = {kind:String})
        AND ({emotion:String} = 'all' OR emotion = {emotion:String})
    ORDER BY salience DESC, posted_at, id LIMIT 50
);

-- The last stored list that reaches into the range.
CREATE OR REPLACE VIEW ${database}.hot_terms_of SQL SECURITY DEFINER AS
WITH (
    SELECT max(starts_at) FROM ${database}.hot_words
    WHERE watch = decodeURLComponent({watch:String}) AND span = {span:String}
        AND starts_at < {until:Int64} AND ends_at > {since:Int64}
) AS latest
SELECT * FROM (
    SELECT 'word' AS unit, * FROM ${database}.hot_words
    UNION ALL
    SELECT 'hashtag' AS unit, * FROM ${database}.hot_hashtags
)
WHERE watch = decodeURLComponent({watch:String}) AND span = {span:String} AND starts_at = latest;

CREATE OR REPLACE VIEW ${database}.stories_of SQL SECURITY DEFINER AS
SELECT * FROM ${database}.stories WHERE watch = decodeURLComponent({watch:String});

-- As streams/hotwords/word_history.py finds a phrase: across cuts, and at a cut unless it is Chinese.
CREATE OR REPLACE VIEW ${database}.word_posts SQL SECURITY DEFINER AS
WITH
    lowerUTF8(trimBoth(replaceAll(decodeURLComponent({word:String}), '#', ''))) AS typed,
    concat(
        if(match(typed, '^\\p{Han}'), '', '(?:^|[\\t\\n])'),
        arrayStringConcat(
            arrayMap(one -> regexpQuoteMeta(one), ngrams(replaceRegexpAll(typed, '[ ་]', ''), 1)),
            '[\\t ་]*'
        ),
        if(match(typed, '\\p{Han}$$'), '', '(?:[\\t\\n]|$$)')
    ) AS pattern
SELECT id, posted_at, title, text, url, emotion, polarity, salience, likes, comments, reposts,
    joy, anger, sadness, fear, surprise, neutral
FROM ${database}.documents
WHERE match(typed, '[\\pL\\pN]') AND posted_at BETWEEN greatest({since:Int64}, 1) AND {until:Int64}
    AND has(watches, decodeURLComponent({watch:String}))
    AND (has(hashtags, typed) OR match(concat(title_cut, '\n', body_cut), pattern));

CREATE OR REPLACE VIEW ${database}.word_history SQL SECURITY DEFINER AS
WITH ${shares}, estimated(totals, corrected_totals, scored, labelled) AS unadjusted
SELECT time, documents, adjusted(unadjusted, decodeURLComponent({watch:String}))[1] AS polarity
FROM (
    WITH
        (SELECT any(weights) FROM ${database}.estimator) AS the_weights,
        arrayMap(
            score -> 10000 * ifNull(score, 0), [polarity, joy, anger, sadness, fear, surprise, neutral]
        ) AS scores,
        arrayFlatten(arrayMap(
            at -> arrayMap(other -> scores[at] * other / 10000, arraySlice(scores, at)), range(2, 8)
        )) AS products
    SELECT toDateTime(intDiv(toUInt32(posted_at), {step:UInt32}) * {step:UInt32}, 'UTC') AS time,
        count() AS documents, count(polarity) AS scored, count(joy) AS labelled,
        sumForEach(scores) AS totals,
        sumForEach(if(empty(the_weights), scores, arrayPushFront(
            arrayMap(weight -> arrayDotProduct(weight, products), the_weights), 0
        ))) AS corrected_totals
    FROM ${database}.word_posts(
        watch = {watch:String}, word = {word:String}, since = {since:Int64}, until = {until:Int64}
    )
    GROUP BY time
);
