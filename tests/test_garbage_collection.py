import gc

import pytest

from lingpy_cogtran.garbage_collection import uncollected


def test_the_collector_is_left_as_it_was_found_even_after_an_error():
    with pytest.raises(KeyError), uncollected():
        with uncollected():
            assert not gc.isenabled()
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()
