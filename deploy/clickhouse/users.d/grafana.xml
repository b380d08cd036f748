<!-- Grafana passes on any SQL that a viewer sends, so every limit is set here. -->
<clickhouse>
    <profiles>
        <grafana>
            <readonly>1</readonly>
            <max_execution_time>60</max_execution_time>
            <max_memory_usage_for_user>2000000000</max_memory_usage_for_user>
            <max_result_rows>1000000</max_result_rows>
            <constraints>
                <!-- The plugin's client sets it on each query, a little over its own timeout. -->
                <max_execution_time>
                    <min>1</min>
                    <max>120</max>
                    <changeable_in_readonly/>
                </max_execution_time>
            </constraints>
        </grafana>
    </profiles>
    <users>
        <grafana>
            <password from_env="GRAFANA_DB_PASSWORD"/>
            <networks>
                <ip>::/0</ip>
            </networks>
            <profile>grafana</profile>
            <!-- One by one: the same database holds the authors' salt. -->
            <grants>
                <query>GRANT SELECT ON moodtide.watches</query>
                <query>GRANT SELECT ON moodtide.series_of</query>
                <query>GRANT SELECT ON moodtide.series_during</query>
                <query>GRANT SELECT ON moodtide.mood_during</query>
                <query>GRANT SELECT ON moodtide.turns_of</query>
                <query>GRANT SELECT ON moodtide.events_of</query>
                <query>GRANT SELECT ON moodtide.gaps_of</query>
                <query>GRANT SELECT ON moodtide.dead_letters_of</query>
                <query>GRANT SELECT ON moodtide.salient_posts</query>
                <query>GRANT SELECT ON moodtide.hot_terms_of</query>
                <query>GRANT SELECT ON moodtide.stories_of</query>
                <query>GRANT SELECT ON moodtide.word_posts</query>
                <query>GRANT SELECT ON moodtide.word_history</query>
                <query>GRANT SELECT ON moodtide.source_health</query>
                <query>GRANT SELECT ON moodtide.node_health</query>
                <query>GRANT SELECT ON moodtide.lag_reports</query>
            </grants>
        </grafana>
    </users>
</clickhouse>
