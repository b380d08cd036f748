"""From scores to moving averages and turning points. Start at `refresh`."""
