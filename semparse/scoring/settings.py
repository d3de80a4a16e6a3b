"""Settings of the neural scorer."""

from dataclasses import dataclass


@dataclass
class EncoderSettings:
    name: str = ""
    """A Hugging Face model's name or folder. Empty for none."""
    depth: float = 1.0
    """States are the mean of the layers up to this share of the encoder's depth."""
    rate: float = 3.0
    """Scales the updates to the weights on its states."""
    tune: bool = False
    """Fine-tune the encoder too, apart from its embeddings."""
    learning_rate: float = 3e-5
    """Of AdamW, for fine-tuning."""
