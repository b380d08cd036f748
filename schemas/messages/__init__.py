"""What travels through Kafka. Start at `topics`, which lists the topics; `codec` is the format."""
