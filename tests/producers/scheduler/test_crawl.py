from producers.scheduler.roster import SILENCE_SECONDS, START_SECONDS
from schemas.messages.crawl import Farewell, Finding, Outcome
from tests.producers.scheduler.rig import Rig, listing, path, search, site


def test_a_silent_node_loses_its_task_only_once_it_can_no_longer_start_it(database):
    rig = Rig(database, search())
    (task,) = rig.step()
    rig.nodes = ["b"]
    assert rig.run({}, SILENCE_SECONDS) == []
    assert rig.run({}, 2) == [path(task)]
    assert [node.name for node in rig.crawl.health(rig.now).nodes] == ["b"]


def test_a_late_report_counts_for_nothing(database):
    rig = Rig(database, search())
    (task,) = rig.step()
    rig.nodes = ["b"]
    rig.run({}, 15)
    rig.report(task)
    assert rig.source.pages == 1


def test_a_slow_task_stays_with_its_living_node(database):
    rig = Rig(database, search(), nodes="ab")
    rig.step()
    assert rig.run({}, 60) == []


def test_a_task_that_never_arrived_is_sent_again(database):
    rig = Rig(database, search())
    (task,) = rig.step()
    rig.holding.clear()
    assert rig.run({}, START_SECONDS + 2) == [path(task)]
    assert rig.crawl.health(rig.now).nodes[0].pending == 0


def test_a_farewell_frees_tasks_at_once(database):
    rig = Rig(database, search())
    (task,) = rig.step()
    rig.nodes = ["b"]
    rig.crawl.hear(Farewell(node="a"), rig.now)
    assert [(again.node, again.url) for again in rig.step()] == [("b", task.url)]


def test_a_frozen_scheduler_does_not_blame_its_nodes(database):
    rig = Rig(database, search())
    (task,) = rig.step()
    rig.nodes = []
    rig.step(60)
    rig.report(task)
    assert rig.source.pages == 1


def test_tasks_handed_back_are_never_given_up(database):
    rig = Rig(database, search())
    assert len(rig.run(lambda _: Finding(Outcome.RETURNED), 10)) == 20
    assert (rig.source.failed, rig.source.queued) == (0, 1)


def test_a_new_scheduler_refetches_only_what_was_lost_in_flight(database):
    first = Rig(database, site())
    first.run({"/list/1": listing(articles=[1, 2, 3])}, 1)
    done, reported_later, lost = first.step()
    first.report(done)
    second = Rig(database, site(), nodes=["b"], now=first.now, once=True)
    second.report(reported_later)
    asked = second.run({"/list/1": listing(articles=[1, 2, 3])})
    assert asked == ["/robots.txt", path(lost), "/list/1"]
    assert second.crawl.is_idle


def test_a_removed_source_leaves_no_work_and_no_open_gap(database):
    first = Rig(database, search(), search(name="closed", permitted=False))
    (task,) = first.step()
    second = Rig(database, now=first.now + 5, once=True)
    second.report(task)
    assert second.run({}) == []
    assert second.crawl.is_idle
    assert [gap.ends_at - gap.starts_at for gap in second.gaps] == [5]
