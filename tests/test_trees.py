import numpy as np
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import sidestep as ss

X, Y = make_classification(1500, 8, n_informative=5, n_classes=3, random_state=0)


def test_a_tree_decides_as_scikit_learn_does_even_on_its_thresholds():
    theirs = DecisionTreeClassifier(random_state=0, max_features=1.0).fit(X[:500], Y[:500])
    queries = np.vstack([X, np.repeat(theirs.tree_.threshold[:, None], 8, axis=1)]).astype(np.float32)
    assert (ss.Tree().fit(X[:500], Y[:500]).predict(queries) == theirs.predict(queries)).all()


def test_a_tree_estimates_numbers_as_scikit_learn_does():
    speeds = X[:, :2].astype(np.float32)
    theirs = DecisionTreeRegressor(max_depth=4, random_state=0, max_features=1.0).fit(X, speeds)
    np.testing.assert_allclose(ss.Tree(depth=4).fit(X, speeds).predict(X), theirs.predict(X), atol=1e-6)


def test_a_forest_is_as_accurate_as_scikit_learns():
    theirs = RandomForestClassifier(30, random_state=0).fit(X[:500], Y[:500]).score(X[500:], Y[500:])
    assert ss.Forest().fit(X[:500], Y[:500]).score(X[500:], Y[500:]) >= theirs - 0.02


def test_a_tree_explains_with_its_questions():
    tree = ss.Tree().fit([[0.0], [1.0]], ["stop", "go"])
    assert "is input 1 (0.2) at most 0.5? yes" in str(tree.explain([0.2]))
