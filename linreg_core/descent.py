"""Batch gradient descent on J(θ) = J* + ½‖Aθ − b‖², where A and b stand in for all the rows."""

import numpy as np

from linreg_core.arrays import Floats


def take_steps(A: Floats, b: Floats, theta: Floats, alpha: float, iterations: int) -> Floats:
    """θ at iterations 0, 1, …, `iterations`, one row each."""
    history = [theta]
    with np.errstate(all="ignore"):  # a diverging run may overflow; the caller cuts it short
        for _ in range(iterations):
            gradient = (A.dot(theta) - b).dot(A)
            theta = theta - alpha * gradient  # every θⱼ at once, all from the old θ
            history.append(theta)
    return np.array(history)
