"""What Excel can hold, of an xlsx file or of a CSV."""

MOST_ROWS = 1_048_575  # under the header
CELL_UNITS = 32_767  # of UTF-16, so most emoji count twice


def fitted(text: str) -> str:
    """As much of it as one cell holds."""
    if len(text) <= CELL_UNITS // 2:
        return text
    return text.encode("utf-16-le")[: 2 * CELL_UNITS].decode("utf-16-le", "ignore")
