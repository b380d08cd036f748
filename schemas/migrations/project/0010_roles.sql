ALTER TABLE ${database}.lag_reports
    ADD COLUMN IF NOT EXISTS unstaffed Bool COMMENT 'no worker has the role of this agent';
