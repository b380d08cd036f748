"""The page's catalogue of messages and the source say the same things."""

import json
import re
import tomllib
from collections import Counter
from functools import cache

import pytest

from moodtide.web.messages import FOLDER, SLOT, messages_in
from tests.moodtide.web.source_messages import is_prose, messages, strings

# The openings of texts that read like messages, and are keys, selectors or for the terminal.
NO_MESSAGES = (
    "--from and --to",
    "ID {}",
    "Standard input",
    "This server takes no documents",
    "Traceback (",
    "`-` reads standard input",
    "`array` of length",
    "`str` of length",
    "a page of",
    'a source of type "inbox"',
    "anchor {}",
    "default-src ",
    "hot words",
    "i.wbicon",
    "title, text, quoted, url",
    "new row",
    "node_health ",
    "one of 'true'",
    "org.apache.",
    "rest, due_in",
    "section {}",
    "since, days",
    "source_health ",
    "switch {}",
    "threshold {} {}",
    "{}, title, text",
)
_BETWEEN_SENTENCES = (
    r"(?<=[.?]) +|\n *|(?<=\.)(?=\{\})|(?:(?<=^\{\})|(?<=\. \{\})) (?=[A-Z][a-z]+ )"
)
_PLACE = r"^(?:[^ ]+: )+"  # a file or a key


def bare(text):
    return text.strip().removeprefix(". ").removesuffix(".")


def entries(language):
    for path in sorted((FOLDER / language).glob("*.toml")):
        for message, wording in tomllib.loads(path.read_text("utf-8")).items():
            yield path.name, message, wording


@cache
def keys():
    return set(map(bare, messages_in("zh")))


def stretches(text):
    """Each run of its sentences, with the first and the last of them."""
    sentences = re.split(_BETWEEN_SENTENCES, text.strip())
    for first in range(len(sentences)):
        for last in range(first, len(sentences)):
            stretch = bare(" ".join(sentences[first : last + 1]))
            for form in (stretch, re.sub(_PLACE, "", stretch)):
                yield form, range(first, last + 1)


def is_worded(text, is_whole):
    """An entry may spell out a value, as `The site demands a captcha ({})` does for `{} ({})`."""
    if text in keys() or "{} " + text in keys():
        return True
    pattern = re.compile(".*".join(map(re.escape, text.split("{}"))))
    longest = max(text.split("{}"), key=len)
    fits = pattern.fullmatch if is_whole else pattern.search
    return any(longest in key and fits(key) for key in keys())


def unworded(said):
    sentences = re.split(_BETWEEN_SENTENCES, said.text.strip())
    left = {at for at, sentence in enumerate(sentences) if is_prose(re.sub(_PLACE, "", sentence))}
    for stretch, places in stretches(said.text):
        if left.intersection(places) and is_prose(stretch) and is_worded(stretch, said.is_whole):
            left.difference_update(places)
    return [re.sub(_PLACE, "", sentences[at]) for at in sorted(left)]


def line_for(message):
    slots = " ".join(f"{{{place}}}" for place in range(message.count("{}")))
    return f'{json.dumps(message, ensure_ascii=False)} = "中文 {slots}"'


def test_every_message_has_a_chinese_wording():
    lines = [
        f"# {said.place}\n{line_for(sentence)}"
        for said in messages()
        if not said.text.startswith(NO_MESSAGES)
        for sentence in unworded(said)
    ]
    if lines:
        pytest.fail(
            "Add these lines to a file in moodtide/web/messages/zh/, and word them as the README "
            "there says. A text that cannot reach the page goes into NO_MESSAGES instead.\n\n"
            + "\n".join(lines),
            pytrace=False,
        )


def test_every_entry_is_still_said():
    whole = {stretch for said in strings() for stretch, _ in stretches(said.text)}
    pieces = {piece.strip(" .,;:") for stretch in whole for piece in stretch.split("{}")}
    pieces = sorted((one for one in pieces if re.search("[a-z]{2}|\\d[a-z]", one, re.I)), key=len)

    def is_put_together(message):
        message = message.lower()
        for piece in reversed(pieces):
            if piece.lower() in message:
                message = re.sub(rf"(?<![a-z]){re.escape(piece.lower())}s?(?![a-z])", "…", message)
        return not re.search("[a-z]", message)

    gone = [
        f"zh/{name}: {message}"
        for name, message, _ in entries("zh")
        if name != "libraries.toml" and bare(message) not in whole and not is_put_together(message)
    ]
    gone += [f"en/{name}: {one}" for name, one, _ in entries("en") if one not in messages_in("zh")]
    if gone:
        advice = "The source no longer says these. Reword their keys as it does, or remove them."
        pytest.fail("\n".join([advice, "", *gone]), pytrace=False)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_each_message_is_worded_once_with_its_own_values(language):
    times = Counter(bare(message) for _, message, _ in entries(language))
    assert [message for message in times if times[message] > 1] == []
    for name, message, wording in entries(language):
        for place, kind in SLOT.findall(wording):
            assert int(place) < message.count("{}"), f"{name}: {message!r} has no value {place}"
            assert kind in ("", "number", "word", "message", "list"), f"{name}: {wording!r}"
        assert "{}" not in wording, f"{name}: number the values in {wording!r}"


def test_the_page_names_no_flag():
    """A whole command, in backticks, is for what no screen does."""
    for language in ("zh", "en"):
        told = {key: re.sub("`.*?`", "", text) for key, text in messages_in(language).items()}
        flagged = [key for key, text in told.items() if re.search(r"(?<!\w)(--[a-z]|-C )", text)]
        assert flagged == [], f"Word these for the page in moodtide/web/messages/{language}/"
