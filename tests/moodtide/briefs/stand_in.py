"""A server on loopback that answers like an OpenAI-compatible endpoint."""

import json
from contextlib import contextmanager

from tests.support.loopback import serving


def completion(content):
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]})


def faithful(data):
    """It quotes the first post, and cites that and the first fact."""
    text = f"Talk grew quickly. One post says “{data['posts']['P1'][:4]}”."
    return completion({"happened": [{"text": text, "cites": ["F1", "P1"]}]})


@contextmanager
def stand_in(model=faithful):
    """`model` is given the data of the prompt, and gives a reply as `loopback.Server` takes it."""

    def answer(_):
        return model(json.loads(json.loads(server.forms[-1])["messages"][-1]["content"]))

    with serving(answer) as server:
        yield server
