"""Reading a selection in order, on the real engine."""

from streams.watches.documents import newest_posts
from streams.watches.selection import Selection
from tests.support.bench import Bench, article, imported
from tests.support.invented import DAY, START, post


def test_the_newest_posts_are_found_however_far_apart(clickhouse):
    times = [START - days * DAY for days in (0, 6, 7, 8, 30, 31, 400)]
    bench = Bench(clickhouse)
    bench.write(imported([post(time, "好") for time in times]), article(""))

    def newest(span, limit):
        return [row["posted_at"] for row in newest_posts(bench.database, Selection(), span, limit)]

    assert newest(None, 99) == [*times, 0]
    assert newest(None, 5) == times[:5]
    assert newest((0, START), 99) == times[1:]
    assert newest((times[4], times[1]), 99) == times[2:5]
    assert newest((START + 1, START + DAY), 99) == []
