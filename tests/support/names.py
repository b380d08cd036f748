"""Names for databases and topics on the servers that all test processes share."""

import os
from uuid import uuid4

# Each process drops its own databases, and knows them by this prefix.
OWN_PREFIX = f"test_{os.getpid()}_"


def unique_name():
    return f"{OWN_PREFIX}{uuid4().hex[:12]}"
