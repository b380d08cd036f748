"""What a user can configure. Start at `project`; `loading` reads it from the file."""
