"""Trains emotion models from users' files. Start at `methods`."""
