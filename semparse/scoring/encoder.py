"""A pretrained encoder, whose word states are dense features of the head."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from semparse.data.tokens import Sentence
from semparse.errors import ModelError, SettingsError
from semparse.scoring.settings import EncoderSettings

_CACHED_WORDS = 100_000
_BATCH = 64
_STATISTICS_SAMPLE = 256

Words = tuple[str, ...]


class Encoder(nn.Module):
    """Gives each token a standardised state: the mean of its pieces, over the chosen layers."""

    mean: Tensor
    scale: Tensor

    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__()
        self.settings = settings
        # Frozen networks are shared, states and all, by the members of an ensemble.
        self.network = (
            _Network(settings.name, settings.depth)
            if settings.tune
            else _frozen(settings.name, settings.depth)
        )
        self.network.requires_grad_(settings.tune)
        self.network.model.get_input_embeddings().requires_grad_(False)
        self.size: int = self.network.model.config.hidden_size
        self.register_buffer("mean", torch.zeros(self.size))
        self.register_buffer("scale", torch.ones(self.size))

    def standardise(self, sentences: Sequence[Sentence]) -> None:
        sample = sentences[:: 1 + len(sentences) // _STATISTICS_SAMPLE]
        states = torch.cat(self.network.remembered(list(map(_words, sample)), 1))
        self.mean.copy_(states.mean(0))
        self.scale.copy_(1 / (states.std(0, correction=0).clamp_min(1e-3) * self.size**0.5))

    def forward(self, sentences: Sequence[Sentence], training: bool) -> Tensor:
        """Return [tokens, batch, size]."""
        words = list(map(_words, sentences))
        if self.settings.tune:
            self.network.cache.clear()
            states = self.network.train(training)(words)
        else:
            # Alone, a sentence's states do not depend on its batch, so a resumed run sees the same ones.
            states = self.network.remembered(words, 1 if training else _BATCH)
        return (pad_sequence(states).to(self.mean.device) - self.mean) * self.scale

    def learned(self) -> dict[str, Tensor]:
        """Return what is not in the pretrained files."""
        tuned = {name: value.detach() for name, value in self.named_parameters() if value.requires_grad}
        return {"mean": self.mean, "scale": self.scale, "checksum": self.network.checksum, **tuned}

    def restore(self, tensors: dict[str, Tensor]) -> None:
        if not torch.allclose(tensors.pop("checksum"), self.network.checksum, rtol=1e-4):
            raise ModelError(
                f"the encoder {self.settings.name} is not the one that this model was trained with"
            )
        self.load_state_dict(tensors, strict=False)


class _Network(nn.Module):
    def __init__(self, name: str, depth: float) -> None:
        super().__init__()
        try:
            import transformers
        except ImportError:
            raise SettingsError("an encoder needs the `neural` extra: pip install '.[neural]'") from None
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            # Neither a model folder nor the hub may bring code, GPU kernels included, or pickles.
            self.pieces: Any = transformers.AutoTokenizer.from_pretrained(
                name, add_prefix_space=True, trust_remote_code=False
            )
            self.model: Any = transformers.AutoModelForTextEncoding.from_pretrained(
                name, trust_remote_code=False, use_kernels=False, use_safetensors=True, dtype=torch.float32
            )
        except (OSError, ValueError) as error:
            raise SettingsError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from None
        self.depth = depth
        self.checksum = torch.stack(
            [
                value.detach().flatten()[:1000].abs().sum()
                for key, value in self.model.named_parameters()
                if "pooler" not in key
            ]
        )
        self.cache: OrderedDict[Words, Tensor] = OrderedDict()
        self.cached_words = 0
        self.eval()

    def forward(self, sentences: list[Words]) -> list[Tensor]:
        encoded = self.pieces(
            list(map(list, sentences)),
            is_split_into_words=True,
            padding=True,
            truncation=True,
            return_tensors="pt",
        )
        pooling = torch.zeros(len(sentences), max(map(len, sentences)), encoded["input_ids"].shape[1])
        cells = [
            (row, word, piece)
            for row in range(len(sentences))
            for piece, word in enumerate(encoded.word_ids(row))
            if word is not None
        ]
        pooling[torch.tensor(cells, dtype=torch.long).view(-1, 3).unbind(1)] = 1
        pooling /= pooling.sum(2, keepdim=True).clamp_min(1)
        layers = self.model(**encoded.to(self.model.device), output_hidden_states=True).hidden_states
        states = pooling.to(self.model.device) @ torch.stack(
            layers[: 1 + round(self.depth * (len(layers) - 1))]
        ).mean(0)
        return [padded[: len(words)] for padded, words in zip(states, sentences, strict=True)]

    def remembered(self, sentences: list[Words], batch: int) -> list[Tensor]:
        missing = [words for words in dict.fromkeys(sentences) if words not in self.cache]
        with torch.inference_mode(False), torch.no_grad():
            for start in range(0, len(missing), batch):
                together = missing[start : start + batch]
                self.cache.update(
                    zip(together, (states.cpu().clone() for states in self(together)), strict=True)
                )
        self.cached_words += sum(map(len, missing))
        found = [self.cache[words] for words in sentences]
        while self.cached_words > _CACHED_WORDS and self.cache:
            self.cached_words -= len(self.cache.popitem(last=False)[0])
        return found


_frozen = lru_cache(maxsize=1)(_Network)


def _words(sentence: Sentence) -> Words:
    return tuple(sentence.text[start:end].lower() for start, end in sentence.offsets)
