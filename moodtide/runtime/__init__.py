"""Runs the roles, and connects a command to Kafka and ClickHouse.

Start at `pipeline`, which prepares a project's topics and tables, and then read `waiting`.
`worker`, `scheduler` and `crawler` are the roles of a cluster, and `standalone` runs them all on
one machine, where `following` keeps them in step with the settings. `local` provides the servers
when the settings name none.
"""
