"""Time every page, endpoint, admin list and job on a real `spektra up`, as the site grows. The slowest come first."""

import argparse
import json
import os
import subprocess
import sys
import time
from statistics import median
from typing import Any

import psutil

from tests.site import Site

STARTS = 3
SETTLING_SECONDS = 8  # the bulk worker and beat start after the site is ready


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000], help="memories on the site")
    sizes = parser.parse_args().sizes
    results = [measure_site(size) for size in sizes]

    for title in results[0]:
        print(f"\n{title:<84}" + "".join(f"{size:>11,}" for size in sizes))
        rows = {label: [result[title][label] for result in results] for label in results[0][title]}
        labels = sorted(rows, key=lambda label: -rows[label][-1]) if title.endswith(", ms") else rows
        for label in labels:
            print(f"  {label:<82}" + "".join(f"{figure:>11,.1f}" for figure in rows[label]))
    print(f"\nLoad average {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


def measure_site(memories: int) -> dict[str, Any]:
    print(f"Filling and measuring a site with {memories:,} memories", flush=True)
    with Site() as site:
        command = [sys.executable, "-m", "spektra", "manage", "shell", "--no-imports", "--verbosity=0", "--command"]
        code = f"from tools.bench.timing import report; report({memories})"
        output = subprocess.run([*command, code], env=site.environment, stdout=subprocess.PIPE, check=True).stdout
        after_work = megabytes_of(site)
        starts = [seconds_to_start(site) for _ in range(STARTS)]
        time.sleep(SETTLING_SECONDS)
        stack = {
            "warm start, s": median(starts),
            "memory when idle, MB": megabytes_of(site),
            "memory after all this work, MB": after_work,
        }
        return json.loads(output) | {"The whole stack": stack}


def seconds_to_start(site: Site) -> float:
    site.stop()
    start = time.perf_counter()
    site.start()
    return time.perf_counter() - start


def megabytes_of(site: Site) -> float:
    """Of every process, the servers included. Pages that several share are counted once."""
    top = psutil.Process(site.process.pid)
    sizes = [process.memory_full_info() for process in (top, *top.children(recursive=True))]
    return sum(getattr(size, "pss", size.rss) for size in sizes) / 1e6


if __name__ == "__main__":
    main()
