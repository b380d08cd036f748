"""Which documents a watch or a search holds. Start at `selection`, then `documents`."""
