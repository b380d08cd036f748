"""The query behind a report: all that is known of a watch and a range. Start at `collect`."""
