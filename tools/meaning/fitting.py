"""Adjusts word vectors by gradient descent. A text is a list of its words' numbers."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cosine_similarity, cross_entropy, embedding_bag, normalize

Text = list[int]
STEPS, BATCH = 450, 256
TEACHER_WEIGHT, SHARPNESS = 8, 10


def fit(
    start: np.ndarray, texts: Sequence[Text], targets: np.ndarray, pairs: Sequence[tuple[Text, Text]]
) -> np.ndarray:
    """Bring each text towards its target, and the halves of each pair closer to each other than to other pairs'."""
    chance = random.Random(0)
    words, wanted = torch.tensor(start, dtype=torch.float32), torch.tensor(targets, dtype=torch.float32)
    # The shared change carries what is learned over to the words that no text uses.
    shared, own = torch.eye(words.shape[1], requires_grad=True), torch.zeros_like(words, requires_grad=True)
    optimisers = [torch.optim.Adam([shared], 1e-3), torch.optim.SparseAdam([own], 3e-3)]

    def embed(batch: Sequence[Text]) -> torch.Tensor:
        numbers = torch.tensor([word for text in batch for word in text])
        starts = torch.tensor([0, *map(len, batch[:-1])]).cumsum(0)
        total = embedding_bag(numbers, words, starts, mode="sum") @ shared
        return normalize(total + embedding_bag(numbers, own, starts, mode="sum", sparse=True))

    for _ in range(STEPS):
        chosen = chance.sample(range(len(texts)), BATCH)
        likeness = cosine_similarity(embed([texts[number] for number in chosen]), wanted[chosen]).mean()
        ones, others = zip(*chance.sample(pairs, BATCH), strict=True)
        confusion = cross_entropy(SHARPNESS * embed(ones) @ embed(others).T, torch.arange(BATCH))
        (confusion - TEACHER_WEIGHT * likeness).backward()
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
    return (words @ shared + own).detach().numpy()
