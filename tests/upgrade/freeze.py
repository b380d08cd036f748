"""Freezes what later releases must still read.

    python -m tests.upgrade.freeze                 adds the messages that have no file yet
    python -m tests.upgrade.freeze CHECKOUT NAME   also has the release in CHECKOUT write a project

A frozen file is never written again.
"""

import io
import json
import sys
import tarfile
import tempfile
from hashlib import sha256
from pathlib import Path

from schemas.messages.codec import encode
from tests.support import invented
from tests.support.commands import Moodtide, json_lines, write_rows
from tests.support.takeaway import FIRE
from tests.upgrade import story
from tests.upgrade.examples import EXAMPLES, file_of

# The model's file is left out: it takes megabytes, and the tables hold the same bytes.
KEPT = (
    "moodtide.toml",
    "words.txt",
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


def build_project(folder, checkout):
    """Uses only the release's command line. Returns the passwords that its services had."""
    release = Moodtide(folder, {"PYTHONPATH": str(checkout), "PYTHONSAFEPATH": "1"})
    passwords = set()

    def run(*args):
        done = release(*args)
        for status in folder.glob(".moodtide/*/status.json"):
            passwords.add(json.loads(status.read_text())["password"])
        return done

    def rows(question):
        return json_lines(run(*question.split(), "--format", "jsonl").stdout)

    model = folder / story.MODEL
    run("train", write_rows(folder / "labelled.jsonl", story.LABELLED), "--output", model)
    release.configure(story.SETTINGS)
    (folder / "words.txt").write_text(story.WORDS, encoding="utf-8")
    with story.site_with(articles=1):
        run("run", "--until-idle")
    posts = [*story.POSTS, story.UNREADABLE_POST, *invented.story(a_day=200), *FIRE]
    run("import", write_rows(folder / "posts.jsonl", posts))
    erased = rows("posts --source posts")[0]["id"]
    run("erase", erased)
    record = {
        "migrations": story.migration_digests(checkout),
        "model_sha256": sha256(model.read_bytes()).hexdigest(),
        "erased": erased,
        "answers": {question: rows(question) for question in story.QUESTIONS},
    }
    assert all(record["answers"].values()), "an empty answer would test nothing"
    (folder / "frozen.json").write_text(json.dumps(record, ensure_ascii=False), encoding="utf-8")
    return passwords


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
    for text in (*secrets, str(folder)):
        assert text.encode() not in plain, "the project holds a password or a path"
    return packed("w:xz")


def freeze_project(checkout, name):
    path, checkout = story.PROJECTS / f"{name}.tar.xz", Path(checkout).resolve()
    if path.exists():
        sys.exit(f"{path.name} is frozen already.")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        archive = pack(folder, [*build_project(folder, checkout), str(checkout)])
    path.write_bytes(archive)
    print(f"Wrote {path.name}: {len(archive):,} bytes")


if __name__ == "__main__":
    freeze_messages()
    if sys.argv[1:]:
        freeze_project(*sys.argv[1:])
