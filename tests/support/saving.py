"""Saves rows as files, and reads them as an import and a worker would."""

import csv
import io
import json

import openpyxl

from producers.importing.files import ImportFile
from producers.importing.plans import Choices
from producers.sources.parsed import Rejection
from producers.sources.parsing import parse
from schemas.messages.codec import encode
from schemas.messages.pages import MAX_MESSAGE_BYTES, decode_page
from tests.support.samples import BEIJING


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], **{"lineterminator": "\n"} | dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_lines(rows):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in rows)


def workbook(change=lambda book: None, **sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for cells in rows:
            sheet.append(list(cells))
    change(book)
    book.save(saved)
    return saved.getvalue()


def read(path, **choices):
    """The documents and rejections, with each page taken through its wire format."""
    documents, rejections = [], []
    for page in ImportFile(path, choices=Choices(**choices)).pages():
        if isinstance(page, Rejection):
            rejections.append(page)
            continue
        message = encode(page)
        assert len(message) <= MAX_MESSAGE_BYTES
        parsed = parse(decode_page(message), BEIJING)
        documents += parsed.documents
        rejections += parsed.rejections
    return documents, [(rejection.item, rejection.reason) for rejection in rejections]
