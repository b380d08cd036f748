-- What Grafana reads. They rest on the stable views, so a replay does not touch them, and they run
-- with their definer's rights, so Grafana's user needs no grant on a generation's database.
--
-- Times are Unix seconds. Free text comes percent-encoded, the one format of Grafana's in which
-- neither a quote nor a backslash can end the string.

CREATE OR REPLACE VIEW ${database}.watches SQL SECURITY DEFINER AS
SELECT 'all' AS name, emptyArrayString() AS sources
UNION ALL
SELECT watch.1, watch.2
FROM ${database}.generations
ARRAY JOIN JSONExtract(recipe, 'watches', 'Array(Tuple(name String, sources Array(String)))') AS watch
WHERE number = (SELECT number FROM ${database}.generation);

-- Every bucket that the range reaches into.
CREATE OR REPLACE VIEW ${database}.series_of SQL SECURITY DEFINER AS
SELECT * FROM ${database}.series
WHERE watch = decodeURLComponent({watch:String}) AND kind = {kind:String} AND grain = {grain:String}
    AND time > {since:Int64} - transform({grain:String}, ['5m', '1h'], [300, 3600], 86400)
    AND time <= {until:Int64};

CREATE OR REPLACE VIEW ${database}.series_during SQL SECURITY DEFINER AS
SELECT * FROM ${database}.series WHERE grain = '5m' AND time BETWEEN {since:Int64} AND {until:Int64};

CREATE OR REPLACE VIEW ${database}.turns_of SQL SECURITY DEFINER AS
SELECT * FROM ${database}.turns
WHERE watch = decodeURLComponent({watch:String}) AND document_kind = {kind:String}
    AND grain = {grain:String}
    AND time > {since:Int64} - transform({grain:String}, ['5m', '1h'], [300, 3600], 86400)
    AND time <= {until:Int64};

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
SELECT id, posted_at, title, text, url, emotion, polarity, salience, likes, comments, reposts
FROM ${database}.documents
WHERE match(typed, '[\\pL\\pN]') AND posted_at BETWEEN greatest({since:Int64}, 1) AND {until:Int64}
    AND has(watches, decodeURLComponent({watch:String}))
    AND (has(hashtags, typed) OR match(concat(title_cut, '\n', body_cut), pattern));
