"""Runs Kafka, ClickHouse and the roles on this machine, and leaves no process behind."""
