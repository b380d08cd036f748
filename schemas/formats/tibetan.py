"""Tibetan spelling, as far as watches and the segmenter must agree on it."""

import re

TSHEG = "་"  # the dot after a syllable
CONSONANT = "\u0f40-\u0f6c"
LETTER = "\u0f39\u0f40-\u0f84\u0f86-\u0fbc"  # with vowels and the lower letters of a stack

# Particles that are written inside the syllable before them. ར and ས are common final letters
# too, and can be particles only after a syllable that has no final letter of its own.
_VOWEL_PARTICLES = "(?:འི|འོ|འང|འམ){1,2}"
_OPEN_SYLLABLE = re.compile(f"[{LETTER}]*[\u0f71-\u0fbc]|[གདབམའ]?[{CONSONANT}]")
_CLOSED_SYLLABLE = re.compile("[གདབམའ][གངདནབམརལས]")  # དག is "dag", and དགའ is "ga"
_PREFIXED_LETTER = re.compile("[གདབམའ][ཀཁཅཆཇཉཏཐཔཕཙཚཛཞཟཡཤ]")
_ENDING = re.compile(f"(.+?)({_VOWEL_PARTICLES}|[རས])")

_SCRIPT = re.compile("[\u0f00-\u0fff]")
# NFKC leaves these: a ligature, fixed forms of letters, and marks of emphasis.
_SAME_AS = str.maketrans(
    {"ༀ": "ཨོཾ", "\u0f6a": "ར", "\u0fba": "\u0fad", "\u0fbb": "\u0fb1", "\u0fbc": "\u0fb2"}
    | dict.fromkeys("\u0f35\u0f37")
)
_SLIPS = [
    # Tshegs fill out a justified line.
    (re.compile("་་+"), TSHEG),
    # A space inside a clause is what a wrapped line leaves behind.
    (re.compile(f"་ +(?=[{CONSONANT}])"), TSHEG),
    # A vowel typed twice is drawn once.
    (re.compile(r"([\u0f72\u0f74\u0f7a\u0f7c])\1+"), r"\1"),
    # ཊ is the scribes' short form of a final གས, except in the mantra ཕཊ.
    (re.compile(f"ཊ(?<=[{LETTER}]ཊ)(?<!ཕཊ)(?![{LETTER}])"), "གས"),
]
_PADDING = " ་།༎༏༐༑༔"


def respelt(text: str) -> str:
    """One spelling for what a reader sees as one. `text` is in NFKC."""
    if not _SCRIPT.search(text):
        return text
    text = text.translate(_SAME_AS)
    for slip, right in _SLIPS:
        text = slip.sub(right, text)
    return text


def stem_and_ending(syllable: str) -> tuple[str, str]:
    """Splits off what could be an affixed particle. The ending is empty where nothing could."""
    found = _ENDING.fullmatch(syllable)
    if found and (len(found[2]) > 1 or _OPEN_SYLLABLE.fullmatch(found[1])):
        return found[1], found[2]
    return syllable, ""


def lacks_final_letter(word: str) -> bool:
    """Whether a word ends in a prefix and a bare letter, which only an འ or a particle follows."""
    last = word.rpartition(TSHEG)[2]
    return bool(_PREFIXED_LETTER.fullmatch(last))


def unpadded(phrase: str) -> str:
    """Drops the tsheg or shad that people type after a word."""
    return phrase.strip(_PADDING)


def with_particles(phrase: str) -> tuple[str, str]:
    """The part of a phrase that never changes, and a pattern for the particles that may follow."""
    last = re.split(f"[^{LETTER}]", phrase)[-1]
    if not last:
        return phrase, ""
    if len(last) > 1 and last.endswith("འ"):  # a particle takes the place of this letter
        return phrase[:-1], f"(?:འ?{_VOWEL_PARTICLES}|[འརས])"
    if _OPEN_SYLLABLE.fullmatch(last) and not _CLOSED_SYLLABLE.fullmatch(last):
        return phrase, f"(?:{_VOWEL_PARTICLES}|[རས])?"
    return phrase, f"(?:{_VOWEL_PARTICLES})?"
