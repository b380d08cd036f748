-- `erase` removes replaced parts at once, so the parts that replace them must be on disk.
ALTER TABLE ${database}.copies MODIFY SETTING min_rows_to_fsync_after_merge = 1;
ALTER TABLE ${database}.rejections MODIFY SETTING min_rows_to_fsync_after_merge = 1;
ALTER TABLE ${database}.term_counts MODIFY SETTING min_rows_to_fsync_after_merge = 1;
ALTER TABLE ${database}.word_lists MODIFY SETTING min_rows_to_fsync_after_merge = 1;
ALTER TABLE ${database}.story_lists MODIFY SETTING min_rows_to_fsync_after_merge = 1;
