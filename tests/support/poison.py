"""Plants bugs that certain pages set off, in a role and in every process that it starts."""

import os

# Python runs it at every start. It patches a module as that is imported, so others stay quick.
_SITECUSTOMIZE = """
import ctypes, importlib.machinery, os, re, sys, time

def set_off(text):
    if os.environ.get("POISON_EVERYTHING") or "POISON-raise" in text:
        raise ValueError(f"cannot take {text!r}")
    if "POISON-segfault" in text:
        ctypes.string_at(0)
    if "POISON-spin" in text:
        re.match("(a+)+b", "a" * 99)
    if "POISON-sleep" in text:
        time.sleep(9999)

def poison_parser(module):
    parse = module.parse
    def poisoned(page, *more, **options):
        set_off(page.body.decode(errors="replace"))
        return parse(page, *more, **options)
    module.parse = poisoned

def poison_rows(module):
    read = module._document
    def poisoned(cells, *more):
        if os.environ.get("POISON_ROWS"):
            set_off(str(cells))
        return read(cells, *more)
    module._document = poisoned

def poison_scorer(module):
    score = module.SmallScorer.score
    def poisoned(scorer, texts):
        list(map(set_off, texts))
        return score(scorer, texts)
    module.SmallScorer.score = poisoned

PATCHES = {
    "producers.sources.rows.pages": poison_rows,
    "producers.sources.parsing": poison_parser,
    "streams.emotion.scoring.small": poison_scorer,
    "producers.sources.sandbox.deadline": lambda module: setattr(module, "BASE_SECONDS", 2),
}

class Finder:
    def find_spec(self, name, path, target=None):
        if name in PATCHES:
            spec = importlib.machinery.PathFinder.find_spec(name, path)
            run = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (run(module), PATCHES[name](module))
            return spec

sys.meta_path.insert(0, Finder())
"""


def poisoned(folder):
    """Returns the variables that plant them. A text with `POISON-raise` in it sets one off.

    The parser of imported rows is spared, unless `POISON_ROWS` is set.
    """
    (planted := folder / "planted").mkdir(exist_ok=True)
    (planted / "sitecustomize.py").write_text(_SITECUSTOMIZE)
    paths = filter(None, (str(planted), os.environ.get("PYTHONPATH")))
    return {"PYTHONPATH": os.pathsep.join(paths)}
