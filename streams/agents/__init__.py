"""Faust agents, which only decode, call, write and commit. Start at `enrich`, then `windows`."""
