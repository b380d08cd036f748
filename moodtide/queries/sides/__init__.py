"""The parts of `compare`: what its sides are, what is read of them, and how that is told."""
