"""Measure Spektra beside mem0. The last line is JSON, with mem0's figure over Spektra's."""

import argparse
import json
import os
import time
from collections.abc import Iterator, Sequence
from statistics import mean, median
from typing import TypeVar

from tools.bench.peer.contender import RESULTS, Child, Fact, Turn
from tools.bench.peer.scene import Asking, Scene, kind_of
from tools.bench.peer.stage import Remote, Stage, stage

T = TypeVar("T")
Figures = dict[str, float]  # for each system
Chat = tuple[Child, list[Turn]]

MEMORIES, MANY_MEMORIES = 50, 500
ROUND = 20
INGESTS = 200
PACED_TURNS, SECONDS_BETWEEN_TURNS, COOLDOWN_SECONDS, FAST_FORWARD = 30, 20, 60, 20


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.peer", description=__doc__)
    parser.add_argument("--children", type=int, default=1000)
    parser.add_argument("--no-flush", action="store_true", help="neither system waits for the disk")
    options = parser.parse_args()

    scene = Scene()
    askings = scene.askings(children=options.children, size=MEMORIES)
    chats = scene.chats(children=ROUND + INGESTS, turns=1, size=MEMORIES)
    (paced,) = scene.chats(children=1, turns=PACED_TURNS, size=MEMORIES)
    crowded = scene.askings(children=2 * len(scene.questions) // 7, size=MANY_MEMORIES, each=7)

    with stage(durable=not options.no_flush) as here:
        fill(here, [asking.child for asking in askings] + [child for child, _ in (*chats, paced)])
        print(f"{'':<58}{'mem0':>9}{'Spektra':>9}{'ratio':>7}")
        for child, (turn,) in chats[: 2 * ROUND]:
            for system in here.systems.values():
                system.call("recall", child.id, turn.message)  # to warm up
        recall = measure_recall(here, askings, MEMORIES)
        measure_paced_chat(here, paced)
        ingest, tokens = measure_ingest(here, chats)
        fill(here, list({asking.child.id: asking.child for asking in crowded}.values()))
        measure_recall(here, crowded, MANY_MEMORIES)
    print(f"Load average {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")
    print(json.dumps({"recall": recall, "ingest": ingest, "tokens": tokens}))


def fill(here: Stage, children: Sequence[Child]) -> None:
    for system in here.systems.values():
        system.call("fill", children)
        if any(system.call("count", child.id)[0] != len(child.facts) for child in children[::ROUND]):
            raise SystemExit("A store was not filled as it should be.")


def measure_recall(here: Stage, askings: Sequence[Asking], size: int) -> float:
    """Only a question's first asking is timed. The others, for other children, add to the count of misses."""
    seconds: dict[str, dict[str, float]] = {name: {} for name in here.systems}
    found: dict[str, list[bool]] = {name: [] for name in here.systems}
    for name, system, asking in in_rounds(here, askings):
        text, took = system.call("recall", asking.child.id, asking.question.question)
        seconds[name].setdefault(asking.question.question, took)
        found[name].append(asking.question.fact in text)
    ranked = [kind_of(Fact(asking.question.category, asking.question.fact)) == "other" for asking in askings]
    ratio = compare(f"recall of {RESULTS} from {size}, ms", {n: median(s.values()) * 1000 for n, s in seconds.items()})
    show(f"  relevant memory included, % of {len(askings)}", {n: 100 * mean(hits) for n, hits in found.items()})
    show(
        f"  if neither a diagnosis nor a safety fact, % of {sum(ranked)}",
        {n: 100 * mean(hit for hit, counts in zip(hits, ranked, strict=True) if counts) for n, hits in found.items()},
    )
    return ratio


def measure_ingest(here: Stage, chats: Sequence[Chat]) -> tuple[float, float]:
    """A turn counts only if both stored a new memory: refusing a fact is less work."""
    seconds: dict[str, dict[int, float]] = {name: {} for name in here.systems}
    tokens: dict[str, list[int]] = {name: [] for name in here.systems}
    for name, system, (number, (child, (turn,))) in in_rounds(here, list(enumerate(chats))):
        here.model.unanswered.append(turn)
        _, took = system.call("ingest", child.id, turn)
        tokens[name].append(sum(here.model.take_tokens()))
        if number >= ROUND and system.call("count", child.id)[0] > len(child.facts):  # the first round warms up
            seconds[name][number] = took
    both = set.intersection(*map(set, seconds.values()))
    times = {name: median(taken[number] for number in both) * 1000 for name, taken in seconds.items()}
    return (
        compare(f"ingest of one turn, ms ({len(both)} turns)", times),
        compare("prompt for one turn, tokens", {name: median(counts) for name, counts in tokens.items()}),
    )


def measure_paced_chat(here: Stage, chat: Chat) -> None:
    """mem0 reads each turn as it comes. Spektra's real worker keeps its cooldown, with the clock sped up."""
    child, turns = chat
    mem0, spektra = here.systems["mem0"], here.systems["Spektra"]
    for turn in turns:
        here.model.unanswered.append(turn)
        mem0.call("ingest", child.id, turn)
    prompts = {"mem0": here.model.take_tokens()}
    with here.worker(cooldown=COOLDOWN_SECONDS / FAST_FORWARD) as worker:
        for turn in turns:
            here.model.unanswered.append(turn)
            _, took = spektra.call("receive", child.id, turn)
            time.sleep(max(0, SECONDS_BETWEEN_TURNS / FAST_FORWARD - took))
        worker.wait_until(lambda: not spektra.call("unread")[0])
    prompts["Spektra"] = here.model.take_tokens()
    label = f"chat of {len(turns)} turns {SECONDS_BETWEEN_TURNS} s apart, tokens"
    compare(label, {name: sum(sizes) for name, sizes in prompts.items()})
    compare("  calls to the model", {name: len(sizes) for name, sizes in prompts.items()})


def in_rounds(here: Stage, work: Sequence[T]) -> Iterator[tuple[str, Remote, T]]:
    """A little for one system and then the same for the other, so that both meet the same load."""
    order = list(here.systems.items())
    for start in range(0, len(work), ROUND):
        order.reverse()
        for name, system in order:
            yield from ((name, system, item) for item in work[start : start + ROUND])


def compare(label: str, figures: Figures) -> float:
    ratio = round(figures["mem0"] / figures["Spektra"], 2)
    show(label, figures, f"{ratio:>7.1f}")
    return ratio


def show(label: str, figures: Figures, ending: str = "") -> None:
    columns = (f"{figure:>9,.0f}" if figure >= 1000 else f"{figure:>9.3g}" for figure in figures.values())
    print(f"{label:<58}{''.join(columns)}{ending}", flush=True)


if __name__ == "__main__":
    main()
