"""What a user would otherwise pick: T5-small, fine-tuned on the same 600 sentences."""

import json
import random
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, logging

from experiments.benchmark.geoquery import split, trained
from experiments.benchmark.measure import Row, fastest
from semparse.domains import builtin_executor
from semparse.evaluate.metrics import score_texts

NAME = "google-t5/t5-small"
TUNED = Path("outputs/t5-small")
_EPOCHS, _BATCH, _LEARNING_RATE = 12, 16, 2e-3


def fine_tune(folder: Path) -> Iterator[Row]:
    """Once: the result is kept in `TUNED`."""
    torch.manual_seed(1)
    pieces, model = AutoTokenizer.from_pretrained(NAME), AutoModelForSeq2SeqLM.from_pretrained(NAME).train()
    examples = sorted(split().train, key=lambda example: len(example.meaning))
    batches = [examples[start : start + _BATCH] for start in range(0, len(examples), _BATCH)]
    optimiser = torch.optim.AdamW(model.parameters(), _LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, _EPOCHS * len(batches))
    started, rng = time.process_time(), random.Random(1)
    for _ in range(_EPOCHS):
        for batch in rng.sample(batches, len(batches)):
            inputs = pieces([each.sentence for each in batch], padding=True, return_tensors="pt")
            targets = pieces([each.meaning for each in batch], padding=True, return_tensors="pt").input_ids
            with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
                loss = model(**inputs, labels=targets.masked_fill(targets == pieces.pad_token_id, -100)).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    seconds = time.process_time() - started
    model.save_pretrained(TUNED)
    (TUNED / "seconds.json").write_text(json.dumps(seconds))
    yield Row(f"Fine-tune T5-small for {_EPOCHS} epochs", seconds)


def rows(folder: Path) -> Iterator[Row]:
    if not (TUNED / "seconds.json").exists():
        print("T5-small is not fine-tuned yet: run the part `t5-train` once.")
        return
    logging.disable_progress_bar()
    pieces, model = AutoTokenizer.from_pretrained(NAME), AutoModelForSeq2SeqLM.from_pretrained(TUNED).eval()
    test, meanings = sorted(split().test, key=lambda example: len(example.sentence)), []
    texts = [example.sentence for example in test]

    def decode() -> None:
        for start in range(0, len(texts), 40):
            inputs = pieces(texts[start : start + 40], padding=True, return_tensors="pt")
            meanings.extend(
                pieces.batch_decode(model.generate(**inputs, max_new_tokens=100), skip_special_tokens=True)
            )

    seconds, ours = fastest(decode), fastest(partial(trained().parse_many, texts), 5)
    metrics = score_texts(meanings, [example.meaning for example in test], (), builtin_executor("geoquery"))
    accuracy = f"exact {metrics['exact']['recall']:.1f}, answer {metrics['answer']['recall']:.1f}"
    tuning = f"{json.loads((TUNED / 'seconds.json').read_text()):.0f} s to fine-tune"
    remark = f"{seconds / ours:.0f} times the hybrid tree's time; {accuracy}; {tuning}"
    yield Row("T5-small: the 280, greedy, in batches of 40", seconds, remark)
