"""The fault test on three Kafka brokers, with a host for each process. Start at `trial`."""
