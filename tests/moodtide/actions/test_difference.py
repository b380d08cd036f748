"""What a replay reports before it switches."""

import pytest

from moodtide.actions.replay.difference import difference
from moodtide.cli.tables.difference import show_difference
from schemas.settings.project import EmotionSettings
from schemas.settings.watches import Watch
from tests.support.bench import Bench, imported
from tests.support.invented import DAY, HOUR, INCIDENT, START, post, story


def test_documents_gained_lost_and_relabelled_are_counted(shared_clickhouse):
    both = [post(START, "太开心了，真喜欢", 1), post(START, "气死我了，垃圾手机", 2)]
    old = Bench(shared_clickhouse).feed(imported([*both, post(START, "走了", 3)]), words=())
    new = Bench(
        shared_clickhouse,
        emotion=EmotionSettings(scorer="snownlp"),
        watches=(Watch(name="phone", any=("手机",)),),
    ).feed(imported([*both, post(START, "来了", 4), post(START + DAY, "也来了", 5)]), words=())

    found = difference(old.generation, new.generation, None).documents
    assert found.counts == {"gained": 2, "lost": 1, "rescored": 2}
    assert found.labels == {("joy", ""): 1, ("anger", ""): 1}
    assert found.joined == {"all": 2, "phone": 1}
    assert new.select("SELECT DISTINCT joy, polarity IS NULL FROM series") == [(None, 0)]


def test_a_change_that_only_the_series_show_is_not_called_no_difference(shared_clickhouse, capsys):
    old, new = (
        Bench(shared_clickhouse, emotion=EmotionSettings(smoothing=buckets))
        .feed(imported([post(START, "太开心了")]), words=())
        .generation
        for buckets in (1, 9)
    )
    show_difference(difference(old, new, None))
    shown = capsys.readouterr().out
    assert "the smoothing has changed" in shown
    assert "No difference" not in shown


@pytest.mark.long
def test_turns_are_compared_except_near_pages_that_one_side_has_yet_to_read(shared_clickhouse):
    rows = story(a_day=300)
    calm = [row for row in rows if not row["text"].startswith("手机")]
    old = Bench(shared_clickhouse).feed(imported(calm), words=())
    new = Bench(shared_clickhouse).feed(imported(calm), imported(rows), words=())  # offsets 0, 1

    found = difference(old.generation, new.generation, {0: 2})
    anger = [turn.time for turn in found.appeared if (turn.grain, turn.series) == ("1h", "anger")]
    assert INCIDENT <= anger[0] < INCIDENT + 6 * HOUR
    assert difference(new.generation, old.generation, {0: 2}).vanished == found.appeared

    early = difference(old.generation, new.generation, {0: 1})
    assert early.is_empty
    assert early.documents.counts == {"unsettled": len(rows)}
