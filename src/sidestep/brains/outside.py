"""Any scikit-learn estimator, behind the same few methods as our own learners."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sidestep.errors import SidestepError


class Outside:
    def __init__(self, estimator: Any) -> None:
        from sklearn.base import is_classifier, is_regressor

        if isinstance(estimator, type) or not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise SidestepError(
                f"{estimator!r} is not a learner. Give a name such as 'network', or an object with fit and predict."
            )
        tagged = hasattr(estimator, "__sklearn_tags__")
        self.estimator = estimator
        self.only_classes = tagged and is_classifier(estimator)
        self.only_numbers = tagged and is_regressor(estimator)

    def __repr__(self) -> str:
        return repr(self.estimator)

    def fresh(self) -> Self:
        from sklearn.base import clone

        return type(self)(clone(self.estimator, safe=False))

    def fit(self, inputs: NDArray[np.float32], targets: NDArray[Any]) -> Self:
        """Targets are class numbers from 0, or rows of speeds."""
        from sklearn.multioutput import MultiOutputRegressor
        from sklearn.utils import get_tags

        self._classes = int(targets.max()) + 1 if targets.ndim == 1 else 0
        if targets.ndim == 2 and targets.shape[1] == 1:
            targets = targets[:, 0]
        elif targets.ndim == 2 and self.only_numbers and not get_tags(self.estimator).target_tags.multi_output:
            self.estimator = MultiOutputRegressor(self.estimator)
        if self._classes != 1:  # many estimators refuse a single class, and there is nothing to learn
            self.estimator.fit(inputs, targets)
        return self

    def outputs(self, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        if self._classes == 1:
            return np.ones((len(inputs), 1), np.float32)
        predicted = np.asarray(self.estimator.predict(inputs)).reshape(len(inputs), -1)
        return np.array(predicted == np.arange(self._classes) if self._classes else predicted, np.float32, order="C")

    def explain(self, row: NDArray[np.float32]) -> str:
        return f"{self!r} decided; it does not show its workings."
