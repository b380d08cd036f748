"""Polarity is over the scored documents, and a share over those that have emotions."""

from streams.emotion.series.buckets import MoodSums
from streams.emotion.series.estimator import estimate_means, known


def test_each_bucket_is_estimated_apart_and_nothing_is_made_of_no_documents():
    sums = [[-10_000, 0, 15_000, 0, 0, 0, 5000], [5000, 0, 0, 0, 0, 0, 0], [0] * 7]
    assert list(map(known, estimate_means([4, 1, 0], [2, 0, 0], sums))) == [
        [-0.25, 0, 0.75, 0, 0, 0, 0.25],
        [0.5, *[None] * 6],
        [None] * 7,
    ]


def test_sums_with_no_shares_have_a_polarity_alone():
    means = MoodSums(documents=3, scored=2, polarity=10_000).means
    assert {name: mean for name, mean in means.items() if mean is not None} == {"polarity": 0.5}
