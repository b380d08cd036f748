"""Keeps a spreadsheet from taking a CSV cell's text for a formula, a number or a date.

`unguard(guard(text)) == text` for every text, because one that looks guarded is guarded again.
"""

import re

_FORMULA = re.compile(r"'*[ \n]*[=+\-@\t\r＝＋－＠]")
# Excel rounds a number of 12 digits or more when it saves it, and drops leading zeros.
_SAFE_NUMBER = r"(?:0|[1-9][0-9]{0,10})\t*\Z"
_NUMBER_OR_DATE = re.compile(rf"(?!{_SAFE_NUMBER})[0-9][0-9.,:/%eE+\- ]*\t*\Z")


def guard(text: str) -> str:
    """A quote goes before a formula. A tab, which R and pandas skip, goes after a number."""
    if _FORMULA.match(text):
        return f"'{text}"
    return f"{text}\t" if _NUMBER_OR_DATE.match(text) else text


def unguard(cell: str) -> str:
    """Takes off only what `guard` could have put on, so `'Tis` keeps its quote."""
    if cell.startswith("'") and _FORMULA.match(cell, 1):
        return cell[1:]
    return cell[:-1] if cell.endswith("\t") and _NUMBER_OR_DATE.match(cell) else cell
