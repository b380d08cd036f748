"""Runs Kafka, ClickHouse and the roles on this machine, and leaves no process behind.

Start at `services`. A command takes a `lease` on a service, and a `keeper` process runs the server
while any lease is open. `front` is the local ClickHouse, and `supervisor` restarts the roles.
"""
