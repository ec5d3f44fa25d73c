import numpy as np
import pytest
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

import sidestep as ss


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(("rows", "inputs", "k"), [(5, 1, 1), (300, 2, 3), (333, 24, 7), (100, 200, 31)])
def test_agrees_with_scikit_learn(rows, inputs, k, metric):
    chance = np.random.default_rng(rows)
    X, queries = chance.normal(size=(rows, inputs)), chance.normal(size=(200, inputs))
    labels, speeds = chance.choice(["go", "stop"], rows), chance.normal(size=(rows, 2))
    voter, averager = ss.Neighbours(k, metric).fit(X, labels), ss.Neighbours(k, metric).fit(X, speeds)

    distances, which = NearestNeighbors(n_neighbors=k, metric=metric).fit(X).kneighbors(queries)
    np.testing.assert_allclose(voter.neighbours(queries)[0], distances, rtol=1e-4, atol=1e-6)
    assert (voter.neighbours(queries)[1] == which).mean() > 0.999
    expected = KNeighborsClassifier(k, metric=metric).fit(X, labels).predict(queries).tolist()
    assert voter.predict(queries).tolist() == [voter.decide(row) for row in queries] == expected
    expected = KNeighborsRegressor(k, metric=metric).fit(X, speeds).predict(queries)
    np.testing.assert_allclose(averager.predict(queries), expected, atol=1e-5)


def test_pixels_stay_bytes_and_do_not_wrap_round():
    chance = np.random.default_rng(0)
    pictures, queries = chance.integers(256, size=(2, 40, 9216), dtype=np.uint8)
    learner = ss.Neighbours(1).fit(pictures, np.arange(40))
    assert learner.memory_.examples.dtype == np.uint8
    expected = [np.square(pictures.astype(int) - query).sum(axis=1).argmin() for query in queries]
    assert [learner.decide(query) for query in queries] == expected


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 0, 1], [1, 2, 0]])
def test_of_equally_near_examples_the_earliest_wins_despite_rounding(order):
    equally_far = np.array([[0.1, 0.2, 0.7], [0.7, 0.1, 0.2], [0.2, 0.7, 0.1]])[order]
    assert ss.Neighbours(1).fit(equally_far, ["z", "a", "m"]).decide([0, 0, 0]) == "z"


def test_a_tied_vote_goes_to_the_nearest_but_a_majority_beats_it():
    X, y = [[1], [2], [3], [4], [5]], ["z", "a", "a", "z", "a"]
    assert [ss.Neighbours(k).fit(X, y).decide([0]) for k in (2, 3, 4, 5, 30)] == ["z", "a", "z", "a", "a"]


def test_it_is_unsure_past_a_distance():
    voter = ss.Neighbours(1, unsure_beyond=5).fit([[0, 0]], [7])
    assert voter.predict([[3, 4], [3, 4.1]]).tolist() == [7, "unsure"]
    assert voter.decide([9, 9]) == "unsure"
    assert "too far" in str(voter.explain([9, 9]))
    assert np.isnan(ss.Neighbours(1, unsure_beyond=5).fit([[0, 0]], [0.5]).decide([9, 9]))


def test_it_explains_with_the_neighbours_and_the_vote():
    explanation = ss.Neighbours(3).fit([[9, 9], [3, 4], [0, 1], [0, 2]], list("abab")).explain([0, 0])
    assert explanation.rows.tolist() == [2, 3, 1]
    assert explanation.distances.tolist() == [1, 2, 5]
    assert "example 2 at distance 5: b" in str(explanation)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: ss.Neighbours().decide([1]), "learned nothing yet"),
        (lambda: ss.Neighbours(0).fit([[1]], [1]), "k must be"),
        (lambda: ss.Neighbours(metric="manhatan").fit([[1]], [1]), "Did you mean 'manhattan'"),
        (lambda: ss.Neighbours().fit(np.empty((0, 2)), []), "no examples"),
        (lambda: ss.Neighbours().fit([[1], [2]], [1]), "one target for each"),
        (lambda: ss.Neighbours().fit([[1], [np.nan]], [1, 2]), "row 2, column 1"),
        (lambda: ss.Neighbours().fit([[1]], [1]).decide([np.nan]), "NaN"),
        (lambda: ss.Neighbours().fit([[1]], [1]).decide([1, 2]), "from 1 inputs a row, but got 2"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ss.SidestepError, match=message):
        attempt()


def test_scikit_learn_can_clone_it():
    assert clone(ss.Neighbours(5, "manhattan")).get_params() == {
        "k": 5,
        "metric": "manhattan",
        "unsure_beyond": None,
    }


def test_the_score_takes_targets_as_a_column_or_constant():
    X = np.random.default_rng(0).random((40, 3))
    names, with_constant = np.where(X[:, 0] > 0.5, "a", "b"), np.column_stack([X[:, 0], np.ones(40)])
    for taught, truth in ((X[:, 0], X[:, :1]), (names, names[:, None]), (with_constant, with_constant)):
        assert ss.Neighbours(1).fit(X, taught).score(X, truth) == pytest.approx(1)


def test_a_missing_class_is_refused():
    with pytest.raises(ss.SidestepError, match="missing"):
        ss.Neighbours().fit([[0], [1]], ["a", None])
