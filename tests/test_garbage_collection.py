import gc

import pytest

from lingpy_cogtran.garbage_collection import uncollected
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences
from tests.test_engine import QUERIES, TRAINING, fit


def test_the_collector_is_left_as_it_was_found_even_after_an_error():
    with pytest.raises(KeyError), uncollected():
        with uncollected():
            assert not gc.isenabled()
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()


def test_the_tables_of_a_target_are_freed_without_the_collector():
    """With hundreds of languages, they would pile up to gigabytes between its passes."""

    def count_tables():
        return sum(type(item) is Correspondences for item in gc.get_objects())

    method = fit()
    with uncollected():
        before = count_tables()
        method.predict(QUERIES[:2], explain=True)
        assert count_tables() == before + 1
        method.fit(TRAINING)
        assert count_tables() == before
