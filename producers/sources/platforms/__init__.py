"""One profile for each platform whose exports are known. Start at `profile`."""
