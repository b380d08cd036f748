"""Whatever changes a project: importing, replaying and erasing."""
