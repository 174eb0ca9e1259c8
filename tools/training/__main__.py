"""Train the built-in extractor's tagger and export it: `python -m tools.training`."""

import argparse
import random
from pathlib import Path

import torch
from torch.optim.swa_utils import AveragedModel

from memories.extraction.builtin.tagger import WEIGHTS, Tagger
from tools.training.base import load_base
from tools.training.calibration import reliability
from tools.training.examples import Example, examples_of
from tools.training.export import export_tagger
from tools.training.fitting import Trainer, batches
from tools.training.messages import DATA, Message, is_held_back, read_messages
from tools.training.usage import write_usage
from tools.training.variation import varied

PLAIN_EPOCHS = 2  # before the messages start to be varied
AVERAGED_EPOCHS = 4  # the mean of the last few epochs' weights is less overconfident than the last alone
QUANTISING_SAMPLES = 24


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.training", description=__doc__)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--data", type=Path, default=DATA, help="a folder of .jsonl files")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where the weights go (default: into the package)")
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)

    messages = [message for path in sorted(options.data.glob("*.jsonl")) for message in read_messages(path)]
    training = [message for message in messages if not is_held_back(message)]
    held_back = [message for message in messages if is_held_back(message)]
    tokenizer, network = load_base(text for message in messages for text in (message["text"], message["asked"] or ""))
    compiled, trainer = tokenizer.compile(), Trainer(network)

    def examples(of: list[Message]) -> list[Example]:
        return [example for message in of for example in examples_of(message, compiled)]

    # An example remembers what the frozen layers made of it, so a message that was not varied keeps its examples.
    plain, checks = [examples([message]) for message in training], examples(held_back)
    mean = AveragedModel(network)
    for epoch in range(options.epochs):
        versions = [varied(message, training) for message in training] if epoch >= PLAIN_EPOCHS else training
        queue = batches(
            [
                example
                for message, version, kept in zip(training, versions, plain, strict=True)
                for example in (kept if version == message else examples([version]))
            ]
        )
        for step, batch in enumerate(queue):
            trainer.step(batch, progress=(epoch + (step + 0.5) / len(queue)) / options.epochs)
        if epoch >= options.epochs - AVERAGED_EPOCHS:
            mean.update_parameters(network)
        print(f"Epoch {epoch + 1} of {options.epochs}. Held-back losses: {trainer.validate(checks)}", flush=True)

    options.out.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(options.out / "tokenizer.json"), pretty=False)
    export_tagger(mean.module, [example.ids for example in examples(training[:QUANTISING_SAMPLES])], options.out)
    write_usage(messages, options.out)
    print(*reliability(Tagger(options.out), held_back), sep="\n")


if __name__ == "__main__":
    main()
