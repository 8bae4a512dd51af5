"""The one training loop: seeded, and resumable after any epoch."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from chunav_classifier.heads import HEADS
from chunav_classifier.members.network import Network, autocast, best_device, pad
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.progress import report, steps


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    batch_size: int = 24
    max_tokens: int = 96
    focal_gamma: float = 0
    seed: int = 0
    averaged_steps: int = 300
    """The result is a moving average of the weights, so the rate need not decay to a set end."""


def loss(logits: Tensor, labels: Tensor, focal_gamma: float = 0) -> Tensor:
    """Cross-entropy over the known labels, per text; focal loss when gamma is above zero."""
    total = logits.new_zeros(())
    for head in HEADS:
        known = ~labels[:, head.start].isnan()
        given, truth = logits[known, head.columns], labels[known, head.columns]
        if not head.classes:
            given, truth = functional.pad(given, (1, 0)), torch.cat([1 - truth, truth], dim=1)
        log_p = given.log_softmax(dim=1)
        total = total - (truth * (1 - log_p.exp()).clamp_min(1e-6) ** focal_gamma * log_p).sum()
    return total / len(logits)


def fit(network: Network, epochs: Sequence[Examples], schedule: Schedule, checkpoint: Path) -> None:
    """Train on each epoch's examples in turn, and leave the averaged weights in the network.

    A checkpoint is taken up only if it came from the same schedule and first epochs.
    """
    network.to(best_device()).train()
    weights = network.trainable()
    average = {name: weight.detach().clone() for name, weight in weights.items()}
    optimiser = torch.optim.AdamW(weights.values(), schedule.learning_rate, fused=True)
    shapes = {name: tuple(weight.shape) for name, weight in weights.items()}
    history = [hashlib.sha256(f"{schedule}{shapes}".encode()).hexdigest()]
    history += [examples.digest() for examples in epochs]
    done = step = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=best_device(), weights_only=True)
        if saved["history"] == history[: len(saved["history"])]:
            network.load_state_dict(saved["weights"], strict=False)
            optimiser.load_state_dict(saved["optimiser"])
            average, step, done = saved["average"], saved["step"], len(saved["history"]) - 1
            report(f"{checkpoint.stem}: resuming after epoch {done}")

    for epoch, examples in enumerate(epochs[done:], start=done + 1):
        title = f"{checkpoint.stem}: epoch {epoch} of {len(epochs)}"
        batches = _batches(network, examples, schedule, epoch)
        losses = []
        for batch in steps(batches, title):
            step += 1
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * min(1, step / 30)
            losses.append(_learn(network, optimiser, batch, schedule.focal_gamma))
            share = max(1 / schedule.averaged_steps, min(1, 5 / step))
            for name, weight in weights.items():
                average[name].lerp_(weight.detach(), share)
        state = {"weights": weights, "average": average, "optimiser": optimiser.state_dict()}
        partial = checkpoint.with_suffix(".partial")
        torch.save(state | {"step": step, "history": history[: epoch + 1]}, partial)
        partial.replace(checkpoint)
        report(f"{title}, loss {np.mean(losses):.3f}")
    network.load_state_dict(average, strict=False)
    network.eval()


def _batches(
    network: Network, examples: Examples, schedule: Schedule, epoch: int
) -> list[tuple[Tensor, Tensor, Tensor]]:
    """Ids, labels and base rates, in shuffled batches of like length to spare padding."""
    random = np.random.default_rng([schedule.seed, epoch])
    torch.manual_seed(random.integers(2**31))
    items = [ids[: schedule.max_tokens] for ids in network.encode(examples.texts)]
    order = np.argsort([len(ids) for ids in items] + random.uniform(0, 2, len(items)))
    groups = np.array_split(order, -(-len(order) // schedule.batch_size))
    labels, base_rates = torch.tensor(examples.labels), torch.tensor(examples.base_rates())
    return [
        (pad([items[row] for row in rows], multiple=2), labels[rows], base_rates[rows])
        for rows in (groups[position] for position in random.permutation(len(groups)))
    ]


def _learn(
    network: Network, optimiser: torch.optim.Optimizer, batch: Sequence[Tensor], focal_gamma: float
) -> float:
    ids, labels, base_rates = (part.to(best_device()) for part in batch)
    with autocast():
        logits = network(ids)
    error = loss(logits.float() + base_rates, labels, focal_gamma)
    optimiser.zero_grad()
    error.backward()
    torch.nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 1.0)
    optimiser.step()
    return error.item()
