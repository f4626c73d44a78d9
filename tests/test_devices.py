"""Several cores, what a GPU needs as far as a CPU can show it, and the tests that need one."""

import random
from contextlib import contextmanager
from dataclasses import replace
from threading import get_ident

import pytest
import torch
from torch.nn.utils import parameters_to_vector
from torch.utils._python_dispatch import TorchDispatchMode

from lingpy_cogtran import InputError, Options
from lingpy_cogtran.learning.corpus import Source
from lingpy_cogtran.learning.pretraining import Schedule, pretrain
from lingpy_cogtran.learning.trainer import CPU
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences
from lingpy_cogtran.methods.cogtran.evidence.examples import encode
from lingpy_cogtran.methods.cogtran.network.batches import pad
from lingpy_cogtran.methods.cogtran.training.curriculum import Episodes
from lingpy_cogtran.methods.cogtran.training.steps import EngineTrainer, draw_query
from lingpy_cogtran.methods.storage import load_model, save_model
from tests.test_engine import PROTO, QUERIES, TEST, TRAINING, assert_same, count_right, fit

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


@contextmanager
def threads(count):
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    yield
    assert torch.get_num_threads() == count  # the user's setting is put back
    torch.set_num_threads(before)


def get_network_and_batch():
    """The answers are those of other sets, so that there is much to learn."""
    method, rng = fit(device="cpu"), random.Random(0)
    queries = [draw_query(s, PROTO, rng) for s in TEST[:7]]
    queries = [replace(a, hypotheses=b.hypotheses) for a, b in zip(queries, queries[1:], strict=False)]
    examples = encode(queries, Correspondences(method.table, PROTO))
    method.pretrained.network.add_languages(len(method.table.languages) + 1)
    return method.pretrained.network, pad(examples, method.table.sound_table)


def test_a_missing_device_is_named():
    with pytest.raises(InputError, match="cuda:99"):
        fit(device="cuda:99")


def test_the_network_makes_no_tensor_on_a_fixed_device():
    network, batch = get_network_and_batch()
    *_, slots = network.to("meta")(batch.to(torch.device("meta")))
    assert len(slots) == len(batch.slot_counts)
    slots.sum().backward()
    assert {tensor.device.type for tensor in (slots, *(p.grad for p in network.parameters()))} == {"meta"}


def test_a_training_step_reads_no_value_back_from_the_device():
    called = set()

    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            called.add(operation)
            return operation(*args, **kwargs or {})

    network, batch = get_network_and_batch()
    with threads(1), Recorder():
        list(EngineTrainer(network, 2, 1e-3).iter_losses([batch.to(CPU)] * 2))
    waiting = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
    # CTC's shape depends on its lengths, which are given on the CPU.
    assert {op.overloadpacket.__name__ for op in called if waiting.intersection(op.tags)} == {"_ctc_loss"}


def take_step(count, mixed=False):
    """The loss and the gradient, with so many threads."""
    network, batch = get_network_and_batch()
    trainer = EngineTrainer(network, 1, 1e-3)
    trainer.mixed = mixed
    with threads(count):
        (loss,) = trainer.iter_losses([batch.to(CPU)])
    return loss, parameters_to_vector(p.grad for p in network.parameters())


def test_mixed_precision_gives_nearly_the_same_loss_and_gradient():
    (loss, gradient), (mixed_loss, mixed_gradient) = take_step(1), take_step(1, mixed=True)
    assert mixed_loss != loss and mixed_loss.dtype == mixed_gradient.dtype == torch.float32
    assert mixed_loss.item() == pytest.approx(loss.item(), rel=0.01)
    assert torch.cosine_similarity(gradient, mixed_gradient, dim=0) > 0.99


def test_several_cores_give_the_gradient_of_one_and_always_the_same():
    one, several, again = take_step(1), take_step(4), take_step(4)
    torch.testing.assert_close(several, one, atol=1e-5, rtol=1e-4)
    torch.testing.assert_close(several, again, atol=0, rtol=0)


def test_several_cores_predict_as_one_does_with_a_thread_of_torch_each():
    method, used = fit(device="cpu"), set()
    with threads(1):
        alone = method.predict(QUERIES * 3)
    method.pretrained.network.register_forward_hook(
        lambda *_: used.add((get_ident(), torch.get_num_threads()))
    )
    with threads(3):
        assert method.predict(QUERIES * 3) == alone
    assert len(used) > 1 and {count for _, count in used} == {1}


def test_tuning_that_a_prediction_starts_has_all_the_cores(monkeypatch):
    seen = []
    monkeypatch.setattr(
        "lingpy_cogtran.methods.cogtran.method.fine_tune",
        lambda *_: seen.append(torch.get_num_threads()) or [],
    )
    with threads(3):
        fit(effort="normal").predict(QUERIES)
    assert seen == [3]


@pytest.mark.parametrize("gpu", ["meta", pytest.param("cuda", marks=needs_cuda)])
def test_one_word_is_predicted_on_the_cpu_by_default(gpu):
    method, used = fit(), []
    method.device = torch.device(gpu)
    method.pretrained.network.register_forward_hook(lambda _, batch, slots: used.append(slots[0].device))
    assert_same(method.predict(QUERIES[:1]), fit(device="cpu").predict(QUERIES[:1]))
    assert used == [CPU]


@needs_cuda
def test_cuda_predicts_as_the_cpu_does_and_trains():
    assert_same(fit(device="cuda").predict(QUERIES), fit(device="cpu").predict(QUERIES), 1e-2)
    assert count_right(fit(device="cuda", effort="normal").predict(QUERIES), TEST) >= 28


@pytest.mark.parametrize(
    "first, second",
    [("cpu", "cpu"), *(pytest.param(*pair, marks=needs_cuda) for pair in [("cuda", "cpu"), ("cpu", "cuda")])],
)
def test_a_model_tuned_on_one_device_loads_on_another(tmp_path, first, second):
    method = fit(replace(TRAINING, sets=TRAINING.sets[:70]), device=first, effort="normal")
    predictions = method.predict(QUERIES)
    assert count_right(predictions, TEST) >= 25
    save_model(method, tmp_path / "model", {})
    assert_same(load_model(tmp_path / "model", second)[0].predict(QUERIES), predictions, 1e-2)


@needs_cuda
def test_weights_pretrained_on_cuda_serve_on_the_cpu(tmp_path):
    options = Options(device="cuda")
    pretrain(Episodes([Source(TRAINING)], [], Schedule(60), options), tmp_path / "weights", options)
    assert count_right(fit(device="cpu", pretrained=tmp_path / "weights").predict(QUERIES), TEST) >= 20
