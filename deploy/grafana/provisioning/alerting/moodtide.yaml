# Each query gives one row for each thing that can alert. Its string columns become labels.
apiVersion: 1
groups:
  - orgId: 1
    name: Moodtide
    folder: Moodtide
    interval: 60s
    rules:
      - uid: moodtide-anger
        title: Anger has risen
        condition: C
        for: 5m
        noDataState: OK
        execErrState: Error
        labels: {severity: warning}
        annotations:
          summary: People's anger in the last hour is over 10 points above the 24 hours before.
        data:
          - refId: A
            datasourceUid: moodtide
            relativeTimeRange: {from: 3600, to: 0}
            model:
              <<: &sql
                refId: A
                editorType: sql
                pluginVersion: 4.20.0
                queryType: timeseries
                format: 0
                intervalMs: 60000
                maxDataPoints: 43200
              rawSql: |
                SELECT $__toTime AS time, watch, recent.anger - earlier.anger AS rise
                FROM mood_during(
                  since = toUInt32($__fromTime), until = toUInt32($__toTime)
                ) AS recent
                JOIN mood_during(
                  since = toUInt32($__fromTime) - 86400, until = toUInt32($__fromTime) - 1
                ) AS earlier USING (watch, kind)
                WHERE kind = 'personal' AND rise IS NOT NULL
                  AND recent.scored >= 30 AND earlier.scored >= 30
          - &last
            refId: B
            datasourceUid: __expr__
            model: {refId: B, type: reduce, expression: A, reducer: last, settings: {mode: dropNN}}
          - refId: C
            datasourceUid: __expr__
            model:
              refId: C
              type: threshold
              expression: B
              conditions: [{evaluator: {type: gt, params: [0.1]}}]

      - uid: moodtide-collection
        title: Collection has stopped
        condition: C
        for: 5m
        noDataState: OK  # a project that only imports has no source
        execErrState: Error
        labels: {severity: critical}
        annotations:
          summary: >-
            The source is paused, or nothing has been heard of it for 5 minutes. A fall in volume
            does not mean that the topic has cooled down.
        data:
          - refId: A
            datasourceUid: moodtide
            relativeTimeRange: {from: 300, to: 0}
            model:
              <<: *sql
              rawSql: |
                SELECT $__toTime AS time, name AS source,
                  toFloat64(state = 'paused' OR at < $__fromTime) AS stopped
                FROM source_health FINAL WHERE at = (SELECT max(at) FROM source_health)
          - *last
          - &positive
            refId: C
            datasourceUid: __expr__
            model:
              refId: C
              type: threshold
              expression: B
              conditions: [{evaluator: {type: gt, params: [0]}}]

      - uid: moodtide-workers
        title: No worker is reporting
        condition: C
        for: 5m
        noDataState: OK
        execErrState: Error
        labels: {severity: critical}
        annotations:
          summary: >-
            A role has no worker, or none with the role enrich has reached both Kafka and
            ClickHouse for 5 minutes, so results stand still.
        data:
          - refId: A
            datasourceUid: moodtide
            relativeTimeRange: {from: 300, to: 0}
            model:
              <<: *sql
              rawSql: |
                SELECT $__toTime AS time,
                  toFloat64(max(at) < $__fromTime OR max((at, unstaffed)).2) AS silent
                FROM lag_reports
          - *last
          - *positive
