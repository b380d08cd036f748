"""How people feel: the score of a text, and the series that scores add up to.

Start at `scoring.scorer`, then `series.refresh`. `training` fits scorers, `evidence` finds the
posts and words behind a score, and `similarity` compares series.
"""
