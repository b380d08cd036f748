"""Trains and measures models on users' files.

Start at `methods`. This package reads the files and reports progress; the mathematics is in
`streams.emotion.training` and `streams.text.tibetan`.
"""
