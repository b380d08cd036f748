"""The ClickHouse client, generations and documents. Start at `clickhouse`, then `documents`.

The SQL of a feature, such as series or hot words, lives with that feature.
"""
