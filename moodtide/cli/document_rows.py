"""A parsed document as `parse` and `import --dry-run` print it, and as `import` reads it back."""

from datetime import datetime
from zoneinfo import ZoneInfo

from schemas.messages.documents import Document


def document_row(document: Document, zone: ZoneInfo) -> dict[str, object]:
    posted_at = document.posted_at
    return {
        "id": document.id,
        "posted_at": posted_at and datetime.fromtimestamp(posted_at, zone).isoformat(),
        "author": document.author,
        "title": document.title,
        "text": document.text,
        "quoted": document.quoted,
        "whole": document.whole,
        "url": document.url,
        "likes": document.likes,
        "comments": document.comments,
        "reposts": document.reposts,
        "region": document.region,
        "platform": document.platform,
        "parent_id": document.parent_id,
        "root_id": document.root_id,
    }
