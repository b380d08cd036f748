"""Seeded damage to an answer of every endpoint: parsing never raises."""

import json
from random import Random

import pytest

from producers.sources.urls import canonical_url
from producers.sources.weibo.context import Branch, Context
from tests.producers.sources.test_properties import check, damaged, mutated, noise
from tests.support.samples import cards, fetch, only, post
from tests.support.weibo_samples import ANSWERS

CONTEXT = Context((Branch.COMMENTS, Branch.REPOSTS), only(fetch(cards(post())))).encoded


@pytest.mark.parametrize("url", ANSWERS)
def test_mutated_and_damaged_answers(url):
    random, answer, useful = Random(url), ANSWERS[url], 0
    text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
    for _ in range(80):
        bodies = [damaged(text.encode(), random)]
        bodies += [] if isinstance(answer, str) else [json.dumps(mutated(answer, random))]
        key = random.choice(["page", "id", "max_id", "since_id", "x"])
        changed = f"{url}{'&' if '?' in url else '?'}{key}={noise(random)}"
        for body in bodies:
            context = random.choice(["", CONTEXT, CONTEXT[: random.randrange(len(CONTEXT))]])
            parsed = fetch(body, random.choice([url, changed]), context=context)
            useful += bool(check(parsed) or parsed.requests)
            assert all(canonical_url(request.url) for request in parsed.requests)
    assert useful > 15
