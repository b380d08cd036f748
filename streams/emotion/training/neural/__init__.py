"""Training that needs torch, from the `encoder` extra. Start at `fine_tuning`, then `teaching`."""
