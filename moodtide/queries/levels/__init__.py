"""The parts of `today`: which days make a watch's usual level, and what may be said against it."""
