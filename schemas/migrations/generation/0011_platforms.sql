-- Each is empty in a copy that does not state it, and such a copy erases nothing.
ALTER TABLE ${database}.copies
    ADD COLUMN IF NOT EXISTS platform SimpleAggregateFunction(max, String),
    ADD COLUMN IF NOT EXISTS root_id SimpleAggregateFunction(max, String)
        COMMENT 'the post at the top of the thread',
    ADD COLUMN IF NOT EXISTS replied_id SimpleAggregateFunction(max, String)
        COMMENT 'the comment that it answers. Some copies of a reply name only the post';

-- The link of a stored Weibo comment names its post.
INSERT INTO ${database}.copies (posted_at, id, root_id, timed_by_id)
SELECT DISTINCT posted_at, id, extract(tupleElement(content, 'url'), '/detail/([0-9]+)[?]cid=') AS post, true
FROM ${database}.copies
WHERE post != '' AND endsWith(tupleElement(content, 'url'), concat('=', id));
