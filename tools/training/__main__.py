"""Train the built-in extractor's models and export them: `python -m tools.training`."""

import argparse
import random
from pathlib import Path

import torch
from torch.optim.swa_utils import AveragedModel

from memories.extraction.builtin.dictionary import Dictionary
from memories.extraction.builtin.tagger import WEIGHTS, Tagger
from tools.training.alignment import Aligner
from tools.training.base import load_base
from tools.training.calibration import reliability
from tools.training.dictionary import known_words
from tools.training.examples import Example, checks_of, examples_of, retractions_of, verdicts_of
from tools.training.export import export
from tools.training.fitting import Trainer, batches, polish_writer
from tools.training.messages import DATA, Message, is_held_back, read_messages
from tools.training.variation import varied

AVERAGED_EPOCHS = 3  # the mean of the last few epochs' weights is less overconfident than the last alone
SHIFTED_SPANS = 0.25
QUANTISING_SAMPLES = 24


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.training", description=__doc__)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--data", type=Path, default=DATA, help="a folder of .jsonl files, and one of judged wordings")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where the weights go (default: into the package)")
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)

    messages = [message for path in sorted(options.data.glob("*.jsonl")) for message in read_messages(path)]
    judged = [row for path in sorted(options.data.glob("judged/*.jsonl")) for row in read_messages(path)]
    training = [message for message in messages if not is_held_back(message)]
    held_back = [message for message in messages if is_held_back(message)]
    texts = (text for message in messages for text in (message["text"], message["asked"] or ""))
    tokenizer, network, published = load_base(texts)
    words = known_words(messages, published)
    compiled, aligner, trainer = tokenizer.compile(), Aligner(Dictionary(words)), Trainer(network)

    def examples(of: list[Message], shift: float = SHIFTED_SPANS) -> list[Example]:
        return [example for message in of for example in examples_of(message, compiled, aligner, shift=shift)]

    def questions(*, held: bool) -> list[Example]:
        """Those that ask whether a memory is out of date or taken back, or a wording sound or clear."""
        of, shift = (held_back, 0) if held else (training, SHIFTED_SPANS)
        checks = [check for message in of for check in checks_of(message, compiled, aligner, shift=shift)]
        checks += [check for message in of for check in retractions_of(message, compiled)]
        return checks + [
            verdict for row in judged if is_held_back(row) is held for verdict in verdicts_of(row, compiled)
        ]

    mean, asked, unseen = AveragedModel(network), questions(held=False), examples(held_back, 0) + questions(held=True)
    for epoch in range(options.epochs):
        queue = batches(examples([varied(message, training) for message in training]) + asked)
        for step, batch in enumerate(queue):
            trainer.step(batch, progress=(epoch + (step + 0.5) / len(queue)) / options.epochs)
        if epoch >= options.epochs - AVERAGED_EPOCHS:
            mean.update_parameters(network)
        print(f"Epoch {epoch + 1} of {options.epochs}. Held-back losses: {trainer.validate(unseen)}", flush=True)
    polish_writer(mean.module, examples(training) + asked)

    options.out.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(options.out / "tokenizer.json"), pretty=False)
    (options.out / "words.txt").write_text("\n".join(words), "utf-8")
    export(mean.module, [example.ids for example in examples(training[:QUANTISING_SAMPLES])], options.out)
    print(*reliability(Tagger(options.out), held_back), sep="\n")


if __name__ == "__main__":
    main()
