from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from children.errors import BadValueError
from memories.evaluation import cases, running, scoring


class Command(BaseCommand):
    help = "Run labelled cases through the pipeline with the configured extractor. Leaves no data behind."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("cases", nargs="?", type=Path, default=cases.BUNDLED, help="default: the bundled cases")
        parser.add_argument("--kind", help="run only the cases of this kind")
        parser.add_argument("--limit", type=int, help="run only the first so many")
        parser.add_argument("--explain", action="store_true", help="list every mistake")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["limit"] is not None and options["limit"] < 1:
            raise CommandError("--limit must be 1 or more.")
        chosen = self.choose(options["cases"], options["kind"])[: options["limit"]]
        extractor = settings.MODEL if settings.EXTRACTOR == "model" else "the built-in extractor"
        self.stdout.write(f"Evaluating {extractor} on {len(chosen)} cases")
        kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
        mistakes = []
        for done, case in enumerate(chosen, start=1):
            try:
                judgement = scoring.judge(case, running.run(case))
            except (running.ExtractionFailedError, BadValueError) as error:
                raise CommandError(f"Case {case.id} could not be read: {error}") from None
            kinds[case.kind].update(judgement.counts)
            mistakes += [f"{case.id} {mistake}" for mistake in judgement.mistakes]
            self.show_progress(done, len(chosen))
        for mistake in mistakes if options["explain"] else []:
            self.stdout.write(mistake)
        self.show_table(dict(sorted(kinds.items())) | {"all": sum(kinds.values(), Counter())})

    def choose(self, path: Path, kind: str | None) -> list[cases.Case]:
        try:
            chosen = [case for case in cases.load(path) if kind in (None, case.kind)]
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot use {path}: {error}") from None
        if not chosen:
            raise CommandError(f"{path} holds no such cases.")
        return chosen

    def show_progress(self, done: int, total: int) -> None:
        overwrite = self.stderr.isatty() and done < total
        if overwrite or done % 20 == 0 or done == total:
            self.stderr.write(f"{done} of {total}", style_func=str, ending="\r" if overwrite else "\n")

    def show_table(self, rows: dict[str, Counter[str]]) -> None:
        self.stdout.write("  ".join([f"{'kind':12}", "cases", *(f"{name:>6}" for name in scoring.FIGURES)]))
        for kind, counts in rows.items():
            shares = scoring.figures(counts).items()
            cells = (("-" if share is None else f"{share:.3f}").rjust(max(len(name), 6)) for name, share in shares)
            self.stdout.write("  ".join([f"{kind:12}", f"{counts['cases']:5}", *cells]))
