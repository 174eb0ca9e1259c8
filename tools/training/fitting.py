"""The training loop's parts: batches, the loss and one step."""

import random

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from memories.extraction.builtin.labels import HEADS, WIDTHS
from tools.training.examples import Example
from tools.training.lessons import IGNORED, writing_loss
from tools.training.network import Network

BATCH_TOKENS = 640
ENCODER_RATE, HEAD_RATE = 1e-4, 1.5e-3
WARM_UP = 0.03
POLISHING_EPOCHS = 6
LOSS_WEIGHTS = {
    "inside": 1.5,
    "first": 2.0,
    "last": 2.0,
    "outdates": 2.0,
    "category": 0.8,
    "status": 1.0,
    "news": 0.5,
    "sound": 2.0,
    "clear": 1.5,
    "retracts": 1.0,
    "words": 0.5,
}


def batches(examples: list[Example]) -> list[list[Example]]:
    """Examples of like length go together, so that almost no work is spent on padding."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.ids) + 2 * random.random()):
        if (len(groups[-1]) + 1) * len(example.ids) > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(example)
    random.shuffle(groups)
    return groups


def losses(network: Network, batch: list[Example]) -> dict[str, Tensor]:
    ids = pad_sequence([example.ids for example in batch], batch_first=True)
    if any(example.states is None for example in batch):
        network.layers.eval()
        for example, states in zip(batch, network.lower(ids), strict=True):
            example.states = states[: len(example.ids)].half()
        network.layers.train(network.training)
    states = pad_sequence([example.states for example in batch], batch_first=True).float()
    upper = network.upper(states, ids == 0)
    logits = network.head(upper)
    targets = pad_sequence([example.targets for example in batch], batch_first=True, padding_value=IGNORED)
    found = {"words": wording_loss(network, network.notes(states, upper), batch) / BATCH_TOKENS}
    for (head, columns), target in zip(HEADS.items(), targets.unbind(2), strict=True):
        scores, wanted = logits[target != IGNORED][:, columns], target[target != IGNORED]
        if WIDTHS[head] == 1:
            loss = functional.binary_cross_entropy_with_logits(scores[:, 0], wanted.float(), reduction="sum")
        else:
            loss = functional.cross_entropy(scores, wanted, reduction="sum")
        found[head] = loss / BATCH_TOKENS
    return found


def wording_loss(network: Network, notes: Tensor, batch: list[Example]) -> Tensor:
    rows = [row for row, example in enumerate(batch) for _ in example.lessons]
    lessons = [lesson for example in batch for lesson in example.lessons]
    return writing_loss(network.reader, network.speller, notes, rows, lessons) if lessons else torch.zeros(())


class Trainer:
    def __init__(self, network: Network) -> None:
        self.network = network
        encoder = [parameter for parameter in network.layers.parameters() if parameter.requires_grad]
        rest = [parameter for name, parameter in network.named_parameters() if not name.startswith("layers.")]
        groups = [{"params": encoder, "peak": ENCODER_RATE}, {"params": rest, "peak": HEAD_RATE}]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)

    def step(self, batch: list[Example], progress: float) -> None:
        """Learn from one batch. `progress` runs from 0 to 1 over the whole of training."""
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * _pace(progress)
        self.network.train()
        sum(LOSS_WEIGHTS[head] * loss for head, loss in losses(self.network, batch).items()).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()

    @torch.no_grad()
    def validate(self, examples: list[Example]) -> dict[str, float]:
        self.network.eval()
        found = [losses(self.network, batch) for batch in batches(examples)]
        return {head: round(sum(float(loss[head]) for loss in found) / len(found), 4) for head in found[0]}


def polish_writer(network: Network, examples: list[Example], epochs: int = POLISHING_EPOCHS) -> None:
    """Train the writer alone, on the finished tagger's states. It needs more epochs, and each is far cheaper."""
    examples = [example for example in examples if example.lessons]
    network.eval()
    with torch.no_grad():
        for batch in batches(examples):
            ids = pad_sequence([example.ids for example in batch], batch_first=True)
            lower = network.lower(ids)
            for example, states in zip(batch, torch.cat([lower, network.upper(lower, ids == 0)], 2), strict=True):
                example.states = states[: len(example.ids)].half()
    parameters = [*network.note.parameters(), *network.reader.parameters(), *network.speller.parameters()]
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.99), weight_decay=0.05, fused=True)
    queue = [batch for _ in range(epochs) for batch in batches(examples)]
    network.train()
    for step, batch in enumerate(queue):
        optimiser.param_groups[0]["lr"] = HEAD_RATE * _pace((step + 0.5) / len(queue))
        notes = network.note(pad_sequence([example.states for example in batch], batch_first=True).float())
        (wording_loss(network, notes, batch) / BATCH_TOKENS).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        optimiser.zero_grad()
    network.eval()


def _pace(progress: float) -> float:
    """The share of the highest learning rate: up quickly, then steadily down."""
    return min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
