"""The spellings that both sides of a boundary must agree on. Each module stands alone."""
