"""Freezes what later releases must still read: `python -m tests.upgrade.freeze`.

It adds the messages that have no file yet, and writes this version's project, in place of any
that has the same version. The projects of released versions stay as they are.
"""

import io
import json
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from schemas.messages.codec import encode
from tests.support.commands import Moodtide, write_rows
from tests.support.loopback import serving
from tests.upgrade import story
from tests.upgrade.examples import EXAMPLES, file_of

KEPT = (
    "small.model",
    "frozen.json",
    ".moodtide/frontier.sqlite",
    ".moodtide/kafka/data",
    ".moodtide/clickhouse/data",
)


def freeze_messages():
    for example in EXAMPLES:
        if not (path := file_of(example)).exists():
            path.write_bytes(encode(example))
            print(f"Wrote {path.name}")


def build_project(folder):
    """Returns its services' passwords."""
    moodtide = Moodtide(folder)
    labelled = write_rows(folder / "labelled.jsonl", story.LABELLED)
    moodtide("train", labelled, "--base", "none", "--output", folder / "small.model")
    with serving(story.site_with(article=1)) as site:
        settings = story.SETTINGS.format(url=site.url)
        moodtide.configure(settings)
        with connected(ProjectFolder.open(folder), kafka=True, clickhouse=True) as services:
            moodtide("run", "--until-idle")
            rows = [*story.POSTS, story.UNREADABLE_POST]
            moodtide("import", write_rows(folder / "posts.jsonl", rows))
            erased = moodtide.rows("posts")[0]["id"]
            moodtide("erase", erased)
            record = {
                "settings": settings.replace(site.url, "SITE"),
                "migrations": story.migration_digests(),
                "erased": erased,
                "posts": moodtide.rows("posts", "--limit", 100),
                "trend": moodtide.rows("trend", "--watch", "图书馆"),
            }
    (folder / "frozen.json").write_text(json.dumps(record, indent=1))
    return [services.kafka.password.reveal(), services.clickhouse.password.reveal()]


def pack(folder, secrets):
    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    def packed(mode):
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode=mode) as tar:
            for name in KEPT:
                tar.add(folder / name, name, filter=anonymous)
        return archive.getvalue()

    plain = packed("w")
    for text in (*secrets, str(folder), str(Path.cwd())):
        assert text.encode() not in plain, "the project holds a password or a path"
    return packed("w:xz")


def main():
    freeze_messages()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        archive = pack(folder, build_project(folder))
    path = story.PROJECTS / f"{version('moodtide')}.tar.xz"
    path.write_bytes(archive)
    print(f"Wrote {path.name}: {len(archive):,} bytes")


if __name__ == "__main__":
    main()
