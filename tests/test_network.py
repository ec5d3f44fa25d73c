import re
import warnings

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.neural_network import MLPClassifier, MLPRegressor

import sidestep as ss

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def problem(kind, rows=12):
    chance = np.random.default_rng(0)
    return chance.normal(size=(rows, 3)), np.arange(rows) % 3 if kind == "classes" else chance.random((rows, 2))


@pytest.mark.parametrize("hidden", [(), (5,), (18, 4)])
@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
@pytest.mark.parametrize(("kind", "output"), [("classes", None), ("classes", "sigmoid"), ("numbers", None)])
def test_gradients_agree_with_finite_differences(hidden, activation, kind, output):
    X, y = problem(kind)
    network = ss.Network(hidden, epochs=0, activation=activation, output=output).fit(X, y)
    for weights, slopes in zip(network.weights_, network.gradient(X, y)[1], strict=True):
        for index in np.ndindex(weights.shape):
            usual, losses = weights[index], []
            for nudge in (3e-4, -3e-4):
                weights[index] = usual + nudge
                losses.append(network.gradient(X, y)[0])
            weights[index] = usual
            assert (losses[0] - losses[1]) / 6e-4 == pytest.approx(slopes[index], abs=2e-3)


@pytest.mark.parametrize("kind", ["classes", "numbers"])
@pytest.mark.parametrize(
    ("optimiser", "settings"),
    [
        ("delta", {"solver": "sgd", "momentum": 0}),
        ("momentum", {"solver": "sgd"}),
        ("adam", {"solver": "adam"}),
    ],
)
def test_from_the_same_weights_it_learns_as_scikit_learn_does(kind, optimiser, settings):
    X, y = problem(kind)
    ours = ss.Network((6,), epochs=0, batch=None, optimiser=optimiser, rate=0.01).fit(X, y)
    peer = MLPClassifier if kind == "classes" else MLPRegressor
    theirs = peer(hidden_layer_sizes=(6,), alpha=0, learning_rate_init=0.01, nesterovs_momentum=False, **settings)
    theirs.partial_fit(X, y, **({"classes": [0, 1, 2]} if kind == "classes" else {}))
    del theirs._optimizer  # that step only made its arrays
    theirs.coefs_ = [weights[:-1].astype(float) for weights in ours.weights_]
    theirs.intercepts_ = [weights[-1].astype(float) for weights in ours.weights_]
    for _ in range(30):
        ours.step(X, y)
        theirs.partial_fit(X, y)
    for weights, coefficients, biases in zip(ours.weights_, theirs.coefs_, theirs.intercepts_, strict=True):
        np.testing.assert_allclose(weights, np.vstack([coefficients, biases]), atol=2e-4)


def test_the_delta_rule_one_example_at_a_time_finds_the_least_squares_line():
    X = np.random.default_rng(0).random((200, 2))
    network = ss.Network((), epochs=200, batch=1, optimiser="delta").fit(X, X @ [2.0, -1.0] + 0.5)
    np.testing.assert_allclose(network.weights_[0].ravel(), [2, -1, 0.5], atol=1e-3)
    assert network.decide([1, 1]) == pytest.approx(1.5, abs=1e-3)


def test_it_is_as_accurate_as_scikit_learn():
    X, y = make_moons(1200, noise=0.2, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        theirs = MLPClassifier((32,), batch_size=32, max_iter=100, random_state=0).fit(X[:600], y[:600])
    assert ss.Network().fit(X[:600], y[:600]).score(X[600:], y[600:]) >= theirs.score(X[600:], y[600:]) - 0.01


def test_steps_add_up_to_a_fit():
    X, y = problem("classes", 100)
    stepped = ss.Network(seed=3)
    losses = [stepped.step(X, y) for _ in range(10)]
    assert losses == ss.Network(seed=3, epochs=10).fit(X, y).losses_
    with pytest.raises(ss.SidestepError, match="do not fit"):
        stepped.step(X, y + 1)


def test_a_stall_is_said_and_a_hidden_layer_cures_it():
    with pytest.warns(ss.SidestepWarning, match="stalled.*fresh start"):
        ss.Network((), epochs=2000).fit(*XOR)
    solved = ss.Network((8,), epochs=2000).fit(*XOR)
    assert solved.trouble is None
    assert solved.predict(XOR[0]).tolist() == XOR[1]


def test_divergence_is_said_and_a_fresh_start_recovers():
    X, _ = problem("numbers")
    with pytest.warns(ss.SidestepWarning, match="diverged.*fresh start"):
        network = ss.Network((), optimiser="delta", rate=50).fit(X, X[:, :2])
    assert np.isfinite(network.predict(X)).all()
    network.set_params(rate=0.1).restart()
    assert network.step(X, X[:, :2], epochs=500) < 1e-6
    assert network.trouble is None


def test_the_arithmetic_shown_adds_up_to_the_outputs():
    X, y = problem("numbers")
    network = ss.Network((4,), epochs=5).fit(X, y)
    sums = re.findall(r"output \d: (.*) = (\S+)", str(network.explain(X[0])))
    for (terms, total), output in zip(sums, network.decide(X[0]), strict=True):
        products = [np.prod([float(x) for x in term.removeprefix("bias").split(" x ")]) for term in terms.split(" + ")]
        assert sum(products) == pytest.approx(output, abs=5e-3)
        assert float(total) == pytest.approx(output, abs=1e-3)


def test_divergence_in_the_first_epoch_is_said():
    X = np.random.default_rng(0).random((40, 3))
    with pytest.warns(ss.SidestepWarning, match="diverged"):
        ss.Network(optimiser="delta", rate=1e4).fit(X * 1000, X)
