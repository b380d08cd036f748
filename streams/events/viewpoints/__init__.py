"""What people are saying. Start at `finding`, which `reading` gives its documents."""
