"""Words to add to a watch, or to keep out of it. Start at `proposing`, which does no I/O."""
