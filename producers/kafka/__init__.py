"""Kafka as every role uses it. Start at `clients`."""
