"""The PostgreSQL and Valkey programs, fetched once from conda-forge and shared by every data folder."""

import asyncio
import fcntl
import os
import shutil
import sys
from pathlib import Path

from spektra.launcher import LaunchError

POSTGRES_VERSION = "18"
PACKAGES = [f"postgresql {POSTGRES_VERSION}.*", "valkey-server >=8"]


def cache() -> Path:
    if named := os.environ.get("SPEKTRA_CACHE"):
        return Path(named).expanduser().absolute()
    if os.geteuid() == 0:
        return Path("/var/cache/spektra")  # The servers' unprivileged account cannot enter root's home.
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spektra"


def program(name: str) -> Path:
    prefix = cache() / f"servers-{POSTGRES_VERSION}"
    if not (prefix / "complete").exists():
        umask = os.umask(0o022)
        try:
            _fetch_once(prefix)
        finally:
            os.umask(umask)
    return prefix / "bin" / name


def _fetch_once(prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (prefix / "complete").exists():
            return
        print(f"Fetching PostgreSQL and Valkey (about 55 MB, once) into {prefix}", file=sys.stderr, flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        downloads = prefix.with_suffix(".downloads")
        try:
            asyncio.run(_install(prefix, downloads))
        except Exception as error:  # rattler's errors share no base class.
            raise LaunchError(
                f"Could not fetch PostgreSQL and Valkey from conda-forge ({str(error).partition(chr(10))[0]}). "
                "Check the network and try again, or set DATABASE_URL and REDIS_URL to servers of your own."
            ) from error
        shutil.rmtree(downloads)
        (prefix / "complete").touch()


async def _install(prefix: Path, downloads: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    gateway = Gateway(cache_dir=downloads / "index", show_progress=True)
    records = await solve(["conda-forge"], PACKAGES, gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, cache_dir=downloads, show_progress=True)
