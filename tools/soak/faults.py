"""The things that go wrong. Each ends by putting back what it broke."""

import os
import signal
import time
from collections.abc import Callable
from functools import partial

from redis import Redis

from tools.soak.stack import MODEL_TIMEOUT, Stack

OUTAGE_SECONDS = 1.5


def kill(name: str, stack: Stack) -> None:
    os.killpg(stack.processes[name].pid, signal.SIGKILL)
    stack.processes[name].stop()
    stack.start(name)
    stack.wait_for(name)


def restart(name: str, how: signal.Signals, stack: Stack) -> None:
    process = stack.processes[name]
    process.child.send_signal(how)
    process.child.wait()
    process.stop()
    time.sleep(OUTAGE_SECONDS)
    stack.start(name)


def freeze_redis(stack: Stack) -> None:
    server = stack.processes["valkey"].child
    server.send_signal(signal.SIGSTOP)
    try:
        time.sleep(6)  # longer than every client's timeout
    finally:
        server.send_signal(signal.SIGCONT)


def flush_redis(stack: Stack) -> None:
    with Redis.from_url(stack.valkey.url) as redis:
        redis.flushall()


def upset_model(mood: str, stack: Stack) -> None:
    stack.model.mood = mood
    time.sleep(MODEL_TIMEOUT)
    stack.model.mood = "well"


FAULTS: dict[str, Callable[[Stack], None]] = {
    "a worker is killed": partial(kill, "worker-0"),
    "the model is down": partial(upset_model, "down"),
    "Redis is stopped": partial(restart, "valkey", signal.SIGTERM),
    "PostgreSQL restarts": partial(restart, "postgres", signal.SIGINT),
    "the model is cut off": partial(upset_model, "rubbish"),
    "Redis is frozen": freeze_redis,
    "a web server is killed": partial(kill, "web-1"),
    "Redis is flushed": flush_redis,
    "PostgreSQL crashes": partial(restart, "postgres", signal.SIGQUIT),
    "the model hangs": partial(upset_model, "hanging"),
    "the other worker is killed": partial(kill, "worker-1"),
}
