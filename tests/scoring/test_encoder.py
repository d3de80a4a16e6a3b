"""The neural scorer, with a tiny random encoder in a folder."""

import pytest
import torch

import semparse
from semparse.data.corpus import Domain, Example
from semparse.parser.prepare import prepare
from semparse.parser.settings import choose_settings
from semparse.parser.training import Watch, train
from tests.contract.test_forests import ENTITIES, HELD_OUT, TRAIN

transformers = pytest.importorskip("transformers")
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]


def save_encoder(folder, seed):
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    transformers.BertTokenizer({piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(seed)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return folder


def trained(folder, watch=None, **changes):
    data = prepare([Example(*pair) for pair in TRAIN], Domain(ENTITIES))
    fixed = {
        "learner": "likelihood",
        "learner.epochs": 4,
        "calibration_share": 0,
        "model.encoder.name": str(folder),
    }
    return train(data, choose_settings(data.language, fixed | changes), watch=watch or Watch()).parser


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("tune", [False, True])
def test_dense_scores_are_learned_added_and_saved(tmp_path, tune, device):
    folder = save_encoder(tmp_path / "encoder", 0)
    parser = trained(folder, device=device, **{"model.encoder.tune": tune})
    texts = [sentence for sentence, _ in HELD_OUT]
    parses = parser.parse_many(texts)
    assert [parse.meaning for parse in parses] == [meaning for _, meaning in HELD_OUT]
    sparse = parser.model.head.weight.view(-1)[parses[0].source.features()].sum().item()
    assert abs(parses[0].score - sparse) > 1e-3

    name = "encoder.layer.0.output.dense.weight"
    original = transformers.AutoModel.from_pretrained(folder).get_parameter(name)
    assert torch.equal(parser.model.head.encoder.network.model.get_parameter(name).cpu(), original) != tune
    parser.save(tmp_path / "model")
    again = semparse.load(tmp_path / "model").parse_many(texts)
    assert [parse.score for parse in again] == pytest.approx([parse.score for parse in parses], abs=1e-3)


def test_fine_tuning_resumes_to_the_same_weights(tmp_path):
    def kill(epoch):
        if epoch.number == 2:
            raise KeyboardInterrupt

    folder, tune = save_encoder(tmp_path / "encoder", 0), {"model.encoder.tune": True}
    with pytest.raises(KeyboardInterrupt):
        trained(folder, Watch(checkpoints=tmp_path / "run", on_epoch=kill), **tune)
    resumed = trained(folder, Watch(checkpoints=tmp_path / "run"), **tune)
    assert torch.equal(resumed.model.head.weight, trained(folder, **tune).model.head.weight)


def test_a_changed_encoder_is_refused(tmp_path):
    folder = save_encoder(tmp_path / "encoder", 0)
    trained(folder, **{"model.encoder.tune": True, "learner.epochs": 1}).save(tmp_path / "model")
    save_encoder(folder, 1)
    with pytest.raises(semparse.ModelError, match="not the one that this model was trained with"):
        semparse.load(tmp_path / "model")


def test_a_missing_encoder_and_the_wrong_learner_are_named(tmp_path):
    with pytest.raises(semparse.SettingsError, match="cannot load the encoder"):
        trained(tmp_path)
    with pytest.raises(semparse.SettingsError, match="needs learner=likelihood"):
        trained(tmp_path, learner="mira")
