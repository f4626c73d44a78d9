import shutil

import pytest

from lingpy_cogtran import InputError, Options
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.learning.pretraining import Schedule, pretrain
from lingpy_cogtran.methods.cogtran.network.weights import SHIPPED
from lingpy_cogtran.methods.cogtran.training.curriculum import Episodes
from lingpy_cogtran.methods.storage import load_model, save_model
from tests.test_engine import TRAINING, fit


@pytest.fixture
def saved(tmp_path):
    save_model(fit(), tmp_path / "model", {})
    return tmp_path / "model"


def test_a_fitted_model_never_replaces_pretrained_weights(tmp_path):
    weights = shutil.copyfile(SHIPPED, tmp_path / "weights")
    with pytest.raises(InputError, match="holds pretrained weights"):
        save_model(fit(), weights, {})
    assert weights.read_bytes() == SHIPPED.read_bytes()


def test_pretraining_never_replaces_a_fitted_model(saved):
    before = saved.read_bytes()
    with pytest.raises(InputError, match="holds a fitted model"):
        pretrain(Episodes([Source(TRAINING)], [], Schedule(1), Options()), saved, Options())
    assert saved.read_bytes() == before


def test_a_tensor_of_another_type_is_damage(saved):
    saved.write_bytes(saved.read_bytes().replace(b'"F32"', b'"I32"', 1))
    with pytest.raises(InputError, match="damaged"):
        load_model(saved)
