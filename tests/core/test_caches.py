import gc
import weakref

import numpy as np

from linreg_core.caches import cached


class Owner:
    def __init__(self):
        self.computed = []

    @cached(2)
    def ones(self, sizes):
        self.computed.append(sizes["n"])
        return np.ones(sizes["n"])


def test_the_least_recently_used_result_is_computed_again():
    owner = Owner()
    for n in (1, 2, 1, 3, 1, 2):
        assert len(owner.ones({"n": n})) == n
    assert owner.computed == [1, 2, 3, 2]


def test_a_result_belongs_to_its_owner_and_goes_with_it():
    one, other = Owner(), Owner()
    result = weakref.ref(one.ones({"n": 1}))
    assert other.ones({"n": 1}) is not result()
    del one
    gc.collect()
    assert result() is None
