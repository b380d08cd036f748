"""What puts pages into Kafka: `scheduler`, `crawler` and `importing`. `sources` parses them."""
