"""The time grid, the emotions' labels and the array types. Start at `grid`."""
