import weakref
from itertools import product
from types import SimpleNamespace

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import semparse
from semparse.data.corpus import Domain, Example
from semparse.data.tokens import Tokenizer
from semparse.experiment.run import run
from semparse.hybrid.chart.semiring import LOG, MAX
from semparse.launch.config import compose_settings
from semparse.parser.device import batches
from semparse.parser.prepare import prepare
from semparse.parser.registry import LEARNERS, MODELS
from semparse.parser.settings import choose_settings
from semparse.parser.training import Watch, train
from tests.contract.test_forests import ENTITIES, HELD_OUT, TRAIN

TEXTS = [sentence for sentence, _ in HELD_OUT]


def trained(device, **changes):
    return semparse.train(TRAIN, ENTITIES, device=device, settings={"learner.batch_size": 2, **changes})


@pytest.mark.gpu
@pytest.mark.parametrize(("model", "learner"), list(product(MODELS, LEARNERS)))
@pytest.mark.parametrize(("home", "away"), [("cuda", "cpu"), ("cpu", "cuda")])
def test_a_model_from_either_device_parses_alike_on_the_other(tmp_path, model, learner, home, away):
    parser = trained(home, model=model, learner=learner)
    assert parser.model.head.weight.device.type == home
    parser.save(tmp_path)
    here, there = parser.parse_many(TEXTS), semparse.load(tmp_path, device=away).parse_many(TEXTS)
    assert [parse.meaning for parse in here] == [parse.meaning for parse in there] == [m for _, m in HELD_OUT]
    assert [parse.confidence for parse in here] == pytest.approx(
        [parse.confidence for parse in there], abs=1e-2
    )


@pytest.mark.gpu
@pytest.mark.parametrize("learner", LEARNERS)
def test_ext_ensembles_and_explanations_run_on_cuda(learner):
    pruned = {"model.selection.enabled": True, "model.selection.in_training": True, "model.selection.vote": 1}
    parser = trained("cuda", learner=learner, **pruned, **{"ensemble.seeds": 2})
    parser.add_entities({"rhea": "rhea"})
    assert parser.explain(TEXTS[0]).parse.meaning == HELD_OUT[0][1]


@pytest.mark.gpu
def test_training_resumes_on_another_device(tmp_path):
    def kill(epoch):
        if epoch.number == 2:
            raise KeyboardInterrupt

    data = prepare([Example(*pair) for pair in TRAIN], Domain(ENTITIES))
    on_cpu, on_cuda = (choose_settings(data.language, {"device": device}) for device in ("cpu", "cuda"))
    with pytest.raises(KeyboardInterrupt):
        train(data, on_cpu, watch=Watch(checkpoints=tmp_path, on_epoch=kill))
    parser = train(data, on_cuda, watch=Watch(checkpoints=tmp_path)).parser
    assert [parse.meaning for parse in parser.parse_many(TEXTS)] == [meaning for _, meaning in HELD_OUT]


@pytest.mark.gpu
def test_a_whole_run_works_on_cuda(tmp_path):
    settings = compose_settings(["device=cuda", "learner.epochs=1", "calibration_share=0", "progress=false"])
    assert run(settings, tmp_path)["exact"]["recall"] > 30


@pytest.mark.gpu
def test_cuda_refuses_to_mix_devices():
    """So that the stand-in is known to catch what it is for."""
    there = torch.ones(2).to("cuda") * 2
    assert there[torch.tensor([1])].cpu().numpy() == [2]
    with pytest.raises(RuntimeError, match="same device"):
        there + torch.ones(2)
    with pytest.raises(TypeError, match="numpy"):
        there.numpy()


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs real CUDA")
@pytest.mark.parametrize("semiring", [MAX, LOG])
def test_the_chart_never_waits_for_the_device(semiring):
    parser = trained("cuda")
    free = parser.model.forest([parser.tokenizer.sentence(text) for text in TEXTS])
    for forest in (free, free.constrained([parser.language.read(meaning) for _, meaning in HELD_OUT])):
        expected = forest.fill(semiring).total
        torch.cuda.set_sync_debug_mode("error")
        try:
            total = forest.fill(semiring).total
        finally:
            torch.cuda.set_sync_debug_mode("default")
        assert torch.equal(total, expected)


@pytest.mark.parametrize("device", ["cuda:99", "gpu"])
def test_a_device_that_is_not_there_is_named(device):
    with pytest.raises(semparse.SettingsError, match=f"device is '{device}'"):
        trained(device)


def test_batches_hold_every_sentence_once_and_shrink_with_length():
    parser = trained("cpu")
    sentences = [parser.tokenizer.sentence("a " * length) for length in [5, 100, 8] * 100]
    groups = list(batches(sentences, parser.model))
    assert sorted(index for group in groups for index in group) == list(range(300))
    assert len(groups[0]) > 50
    assert len(groups[-1]) == 1


def test_batches_fit_the_free_memory_of_a_gpu(monkeypatch):
    model = SimpleNamespace(head=SimpleNamespace(device=torch.device("cuda")), token_bytes=1000)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device: (150_000, 10**9))
    monkeypatch.setattr(torch.cuda, "memory_reserved", lambda device: 80_000)
    monkeypatch.setattr(torch.cuda, "memory_allocated", lambda device: 30_000)
    sentences = [Tokenizer().sentence("a " * 10)] * 25
    assert list(map(len, batches(sentences, model))) == [10, 10, 5]


class PeakMemory(TorchDispatchMode):
    """The most bytes that the tensors made inside it hold at once."""

    def __init__(self):
        super().__init__()
        self.live, self.peak = {}, 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **kwargs or {})
        given = {each.untyped_storage().data_ptr() for each in args if isinstance(each, torch.Tensor)}
        for tensor in result if isinstance(result, tuple | list) else [result]:
            storage = tensor.untyped_storage() if isinstance(tensor, torch.Tensor) else None
            if storage is not None and storage.data_ptr() not in given:
                self.live[storage.data_ptr()] = storage.nbytes()
                weakref.finalize(storage, self.live.pop, storage.data_ptr(), None)
        self.peak = max(self.peak, sum(self.live.values()))
        return result


@pytest.mark.parametrize("length", [4, 12, 40])
@pytest.mark.parametrize(
    "changes", [{}, {"model.wordless_rounds": 8}, {"model.features": ["word", "word+child", "child+word"]}]
)
def test_a_forest_takes_no_more_memory_than_its_model_says(monkeypatch, changes, length):
    parser = trained("cpu", **changes, **{"calibration_share": 0, "learner.epochs": 1})
    monkeypatch.setattr("semparse.hybrid.forest.COMPILED_MAX", MAX)
    sentences = [parser.tokenizer.sentence("a " * length)] * 16
    with torch.no_grad(), PeakMemory() as memory:
        forest = parser.model.forest(sentences)
        forest.best(1)
        forest.log_partition()
    allowed = len(sentences) * length * max(1, length / 12) * parser.model.token_bytes
    assert allowed / 20 < memory.peak < allowed


@pytest.mark.parametrize("features", [["word", "child", "name"], ["word", "word+child", "child+word"]])
def test_the_chart_reads_no_value_and_keeps_to_its_device(features):
    """A meta tensor has no values, and refuses to mix with a CPU one: CUDA's two traps, without a GPU."""
    parser = trained("cpu", **{"model.features": features, "calibration_share": 0, "learner.epochs": 1})
    parser.model.head.to("meta")
    free = parser.model.forest([parser.tokenizer.sentence(text) for text in TEXTS])
    gold = free.constrained([parser.language.read(meaning) for _, meaning in HELD_OUT])
    for forest, semiring in product((free, gold), (MAX, LOG)):
        total = forest.fill(semiring).total
        assert (total.device.type, total.shape) == ("meta", (len(TEXTS),))
