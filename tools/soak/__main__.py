import argparse
import os
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import django
from django.db import connection

from tools.soak import stack as stacks
from tools.soak.faults import FAULTS
from tools.soak.traffic import Client

CLIENTS = 4
LONGEST_SECONDS = 900


def soak(*, messages: int, quick: bool) -> bool:
    with stacks.running() as stack:
        os.environ["DJANGO_SETTINGS_MODULE"] = "spektra.settings"
        django.setup()
        from children.models import ApiKey
        from tools.soak import audit

        key = ApiKey.issue("soak")[1]
        connection.close()  # PostgreSQL is about to restart
        clients = [Client(stack.ports, key, seed=seed, pause=0.2 if quick else 0.05) for seed in range(CLIENTS)]
        faults = _send_through_faults(stack, clients, messages=messages, calm_seconds=0.3 if quick else 3)
        retried = audit.settle(hurry=quick)
        stories = [story for client in clients for story in client.stories]
        breaches = list(audit.breaches(stack, stories))

    print(f"{_accepted(clients)} messages accepted from {len(stories)} families, through {faults} faults")
    print(f"{sum(len(s.deleted) for s in stories)} deletions, {sum(s.erased for s in stories)} erasures")
    print(f"Answers: {dict(sum((client.answers for client in clients), Counter()))}")
    print(f"{retried} messages in failed windows were retried")
    print(*breaches or ["Every message was read, with no duplicate, no resurrected fact and no erased data."], sep="\n")
    return not breaches


def _send_through_faults(stack: stacks.Stack, clients: list[Client], *, messages: int, calm_seconds: float) -> int:
    """Go round the faults until each has happened and enough has been sent. Returns how many there were."""
    enough, deadline, faults = Event(), time.monotonic() + LONGEST_SECONDS, 0

    def chat(client: Client) -> None:
        try:
            while not enough.is_set():
                client.live_one_family()
        finally:
            enough.set()

    with ThreadPoolExecutor(len(clients)) as pool:
        chats = [pool.submit(chat, client) for client in clients]
        try:
            while (faults < len(FAULTS) or _accepted(clients) < messages) and not enough.wait(calm_seconds):
                if time.monotonic() > deadline:
                    raise TimeoutError(f"Only {_accepted(clients)} messages were accepted in {LONGEST_SECONDS} seconds")
                name, fault = list(FAULTS.items())[faults % len(FAULTS)]
                print(f"{_accepted(clients):6} messages: {name}", flush=True)
                fault(stack)
                faults += 1
        finally:
            enough.set()
        for finished in chats:
            finished.result()
    return faults


def _accepted(clients: list[Client]) -> int:
    return sum(len(story.accepted) for client in clients for story in client.stories)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.soak", description="Send messages while everything fails.")
    parser.add_argument("--messages", type=int, default=5000, help="at least this many; default %(default)s")
    parser.add_argument("--quick", action="store_true", help="light traffic, and no waiting for beat's next sweep")
    sys.exit(0 if soak(**vars(parser.parse_args())) else 1)
