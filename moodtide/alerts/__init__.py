"""Alerts. Start at `evaluator`. Deciding and wording are pure, and only `sending` reads secrets."""
