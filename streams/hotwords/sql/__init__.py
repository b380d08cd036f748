"""What hot words read and write in ClickHouse. Start at `buckets`."""
