from streams.hotwords.ranking import rising, top_words
from tests.support.texts import NOUNS, counted, everyday

ONE, TWO = "一分钟精选视频扶持计划", "夏日共创星计划"


def riding(count, *tags):
    ridden = "".join(f"#{tag}# " for tag in tags)
    texts = everyday(count, seed=1)
    return [f"{ridden}#{NOUNS[n % 20]}# {text}" for n, text in enumerate(texts)]


def listed(today, earlier):
    window, background = counted(everyday(99) + today), [counted(everyday(99, 2) + earlier).history]
    rankings = [rising(window, unit, background) for unit in ("word", "hashtag")]
    return {hot.word for ranking in (*rankings, top_words(window, background)) for hot in ranking}


def test_two_campaigns_that_travel_together_are_both_found():
    assert listed(riding(30, ONE, TWO), []).isdisjoint({ONE, TWO, "扶持", "夏日", "计划"})


def test_a_window_with_too_few_posts_to_tell_goes_by_its_background():
    assert {ONE, "扶持"} <= listed(riding(9, ONE), [])
    assert listed(riding(9, ONE), riding(10, ONE)).isdisjoint({ONE, "扶持"})


def test_a_campaigns_word_is_listed_when_people_say_it_themselves():
    said = [f"扶持，{text}" for text in everyday(40, seed=3)]
    assert "扶持" in listed(riding(30, ONE) + said, [])


def test_two_hashtags_of_one_event_are_no_campaign():
    posts = [f"#城东仓库起火# #消防员救出被困者# {text}" for text in everyday(30, seed=1)]
    assert {"城东仓库起火", "消防员救出被困者", "仓库"} <= listed(posts, [])
