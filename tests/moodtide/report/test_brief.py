"""What the brief may claim, and how it reads. No service is needed."""

from string import Formatter

import pytest
from msgspec.structs import replace

from moodtide.queries.claims.changes import Change, change
from moodtide.queries.claims.holes import Hole
from moodtide.queries.claims.moods import mood_of
from moodtide.queries.claims.periods import Frame
from moodtide.queries.digest.rows import (
    Doubts,
    Facet,
    HashtagTimeline,
    Opinion,
    Quote,
    Stage,
    Swing,
    Telling,
    Viewpoint,
)
from moodtide.wording import LANGUAGES, phrases_of
from schemas.settings.watches import Watch
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import totals_of
from streams.emotion.series.turns import Turn
from streams.watches.selection import Selection
from tests.moodtide.report.pages import FRAME, TODAY, Page, facts, mood, period, totals
from tests.support.invented import DAY, HOUR, START, ZONE

NOON = TODAY + 12 * HOUR


@pytest.mark.parametrize(
    ("now", "before", "expected"),
    [
        (20, 2, Change("up")),
        (300, 0, Change("up")),
        (9, 3, Change("few")),
        (26, 20, Change("level")),
        (10_500, 10_000, Change("level")),
        (150, 100, Change("up", 1.5)),
        (0, 100, Change("down", 0)),
    ],
)
def test_a_ratio_needs_a_base_and_a_change_must_beat_chance(now, before, expected):
    assert change(now, before) == expected


def test_whole_periods_are_compared():
    assert "100 before · up 50%" in Page.of(facts(150, 100))["summary"]
    assert "10.0 times as many" in Page.of(facts(1000, 100))["summary"]
    assert "上期 100 · 减少 60%" in Page.of(facts(40, 100), "zh")["summary"]


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        (
            {"before": period(0, FRAME.before, holes=[Hole(FRAME.before, "earlier")])},
            "Nothing was collected for the period before (1 Mar)",
        ),
        (
            {"before": period(100, FRAME.before, holes=[Hole((START, START + 60), "gap")])},
            "(1 Mar) has gaps",
        ),
        ({"now": period(30, holes=[Hole((NOON, TODAY + DAY), "later")])}, "This range has gaps"),
        ({"before": period(100, FRAME.before, absent_sources=["feed"])}, "anything from feed"),
        ({"doubts": Doubts(backlog=True)}, "not counted yet"),
    ],
)
def test_no_rise_or_fall_is_claimed_on_incomplete_data(damage, why):
    summary = Page.of(replace(facts(1000, 100), **damage))["summary"]
    assert why in summary
    for claim in ("Talk rose", "Talk fell", "times as many", "· up", "· down", "about the same"):
        assert claim not in summary


def test_missing_data_never_reads_as_calm():
    hole = Hole((NOON, TODAY + DAY), "gap", "search", "login expired")
    fall = Swing((NOON, NOON + HOUR), [(NOON, Turn("volume", "trough", 2, 40))], confirmed=True)
    made = replace(facts(swings=[fall], episodes=1), now=period(100, holes=[hole]))
    page = Page.of(made)
    assert "no sign of calm" in page["summary"]
    assert "12:00–24:00: search may have missed posts (login expired)." in page["gaps"]
    assert "volume fell to 2 posts an hour, from 42 Data is missing here" in page["episodes"]
    assert page.tree.xpath("//rect[@class='hole']/@x") == ["50.0%"]
    assert "（登录已失效）" in Page.of(made, "zh")["gaps"]

    empty = Page.of(replace(made, now=period(0, holes=[hole])))
    assert "does not show that all was quiet" in empty["summary"]
    assert "charts" not in empty


def test_the_first_post_is_only_the_first_seen():
    made = facts(first=Quote(NOON, "听说了吗", ""), previous_at=START)
    assert (
        "the last post seen is from 1 Mar 00:00. The first post seen in this range is from 12:00."
    ) in Page.of(made)["when"]
    late = replace(made, now=period(100, holes=[Hole((TODAY, NOON), "earlier")]))
    assert "Earlier ones may have been missed" in Page.of(late)["when"]
    going = replace(made, first=Quote(TODAY + 60, "听说了吗", ""), previous_at=TODAY - 60)
    assert "already under way" in Page.of(going)["when"]
    assert "听说了吗" not in Page.of(going)["when"]


@pytest.mark.parametrize(
    ("found", "name", "leading"),
    [
        (mood(3, anger=1), "too_few", []),
        (mood(200, speakers=2, anger=1), "one_voice", []),
        (mood_of(totals_of([None] * 50, UNCORRECTED).sum(axis=0), 0, Estimator()), "unscored", []),
        (mood(20, -0.7, anger=0.4, fear=0.3, neutral=0.3), "very_negative", ["anger", "fear"]),
        (mood(20, 0.3, joy=0.4, anger=0.1, neutral=0.5), "positive", ["joy"]),
        (mood(20, 0.05, joy=0.05, neutral=0.95), "neutral", []),
        (mood(20, 0, joy=0.4, anger=0.4, neutral=0.2), "even", ["joy", "anger"]),
    ],
)
def test_a_mood_needs_enough_posts_and_people(found, name, leading):
    assert (found.name, found.leading) == (name, leading)


def test_three_posts_have_no_mood_and_no_peak():
    page = Page.of(facts(3, 0))
    assert "mood was" not in page["summary"]
    assert "too few to tell (3 posts scored)" in page["mood"]
    assert "%" not in page["mood"]
    assert "too few posts at any one time" in page["when"]
    assert "facets" not in page


def test_a_scorer_of_polarity_alone_names_no_emotion():
    made = facts(before=0, totals=totals({9: 50, 10: 45, 20: 5}))
    page = Page.of(replace(made, now=period(100, people=mood(100))))
    assert "mood was negative." in page["summary"]
    assert "polarity −0.40 ± 0.31" in page["mood"]
    assert "anger" not in page["mood"] + page["charts"]
    (bars,) = page.tree.xpath("//path[@class='polarity']/@d")
    assert bars.count(" 50.0h") == bars.count("M") == 2  # down from the middle; none at 20:00


def test_a_report_on_news_alone_does_not_say_that_people_were_silent():
    made = facts(selection=Selection(kind="news"))
    page = Page.of(replace(made, now=period(0, news=mood(30, 0, neutral=1))))
    assert page["mood"].startswith("The tone of the news News 30 posts · mostly neutral")


def test_months_are_drawn_by_day_in_a_small_file():
    frame = Frame.of(TODAY, TODAY + 400 * DAY, None, 0, ZONE)
    page = Page.of(facts(frame=frame, totals=totals({24 * day: 9 + day for day in range(400)})))
    assert "The peak was 5 Apr 2026, with 408 posts" in page["when"]
    assert page.tree.xpath("//path[@class='personal']/@d")[0].count("M") == 400
    assert len(page.source) < 40_000


def telling(text="仓库起火", **more):
    views = [Viewpoint(text, 0.3, 24, "anger", "物业", [(text, "https://example.org/1")], True)]
    timeline = [Stage(START + 9 * HOUR, 0, text), Stage(NOON, 0, text)]
    told = Telling(
        "id", text, text, 90, 80, True, True, [text], None, timeline, Opinion(views, 0.7, 80)
    )
    return told._replace(**more)


def test_a_main_event_is_told_in_full_and_a_lesser_one_in_the_details():
    lesser = Telling("", "停水", "小区停水了。", 5, 5, False, False, [])
    main = telling(copies=12, copied=Quote(NOON, "请大家一起转发", ""))
    page = Page.of(facts(events=[main, lesser], all_events=7))
    assert "Of them, 90% were about one event: “仓库起火”." in page["summary"]
    for told in (
        "In this period: 90 posts (90%) from 80 voices",
        "1 Mar 09:00仓库起火 2 Mar 12:00仓库起火",
        "24 voices (30%) · anger · about 物业 · a request",
        "70% of the 80 voices that were read fit none of these.",
        "One text was posted 12 times 请大家一起转发",
    ):
        assert told in page["what"]
    assert "停水" not in page["what"]
    assert "2 largest of 7 events. 停水" in page["events"]


def test_with_no_event_it_names_a_hashtag_only_if_that_is_much_of_the_talk():
    def what(posts):
        return Page.of(facts(timelines=[HashtagTimeline("停水", NOON, {NOON: posts})]))["what"]

    assert "The main hashtag was #停水#, on 60% of the posts." in what(60)
    assert "No event stands out." in what(6)


def test_a_share_in_a_sentence_has_its_band():
    turn = Turn("anger", "peak", 0.4, 0.3)
    swing = Swing((NOON, NOON + HOUR), [(NOON, turn)], True, bands={turn: (0.25, 0.55)})
    page = Page.of(facts(swings=[swing], episodes=1))
    assert "anger rose to 40% (likely 25% to 55%), from 10%" in page["episodes"]
    low, high = period(100).people.bands["anger"]
    assert f"anger (40%, likely {low:.0%} to {high:.0%})" in page["summary"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_others_text_stays_text_wherever_it_stands(language):
    odd = """</title></style><script>alert("1")</script>' onload='x \\ @all {0} {{7*7}} &lt;"""
    quote = Quote(NOON, odd, 'https://example.org/?"onclick="x', cues=[(1, 12)], emotion="anger")
    made = facts(
        selection=Selection(odd, sources=(odd,)),
        watch=Watch(name=odd + "\u202e", any=(odd,)),
        model=odd,
        first=quote,
        timelines=[HashtagTimeline(odd, NOON, {NOON: 9})],
        events=[telling(odd, id=odd, account=quote, copies=3, copied=quote)],
        words=[(odd, 3)],
        opinions=[quote],
        facets=[Facet(odd, 5, mood(0), quote)],
        salient=[quote],
    )
    hole = Hole((TODAY, NOON), "gap", odd, odd)
    page = Page.of(replace(made, now=period(100, sources={odd: 100}, holes=[hole])), language)
    page.assert_inert()
    for section in ("summary", "what", "when", "mood", "facets", "gaps", "charts", "words"):
        assert odd in page[section], section
    assert page["method"].count(odd) == 3
    assert page.tree.findtext("head/title").startswith(odd)
    assert "\u202e" not in page.source


def test_both_languages_have_the_same_phrases_and_blanks():
    def blanks(language):
        return {
            (table, key): {field for _, field, _, _ in Formatter().parse(str(phrase)) if field}
            for table, phrases in phrases_of(language).items()
            if table != "reasons"
            for key, phrase in phrases.items()
        }

    assert blanks("zh") == blanks("en")
