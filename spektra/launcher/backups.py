"""`spektra backup` and `spektra restore`, for the embedded database.

A restore is built in a database server of its own, beside the present one, which is replaced only when every step
has worked. One of those steps applies the journal: what was erased, deleted, restricted or revoked since the backup.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from spektra import environment
from spektra.launcher import LaunchError, roles
from spektra.launcher.claim import claim_home
from spektra.launcher.processes import output_of
from spektra.launcher.programs import program
from spektra.launcher.servers import Postgres, Valkey, socket_folder

DUMP_SIGNATURE = b"PGDMP"


def back_up(file: Path | None) -> None:
    _require_embedded()
    file = file or Path(f"spektra-{datetime.now(UTC):%Y%m%d-%H%M%S}.dump")
    if file.exists():
        raise LaunchError(f"{file} already exists. Name a new file.")
    if not file.parent.is_dir():
        raise LaunchError(f"There is no folder {file.parent}.")
    # Private from the start, and under its own name only once it is whole.
    with _database() as url, tempfile.TemporaryDirectory(dir=file.parent, prefix=".spektra-") as folder:
        draft = Path(folder, "backup")
        draft.touch(mode=0o600)
        output_of("The backup", [program("pg_dump"), "--format=custom", f"--file={draft}", url])
        draft.rename(file)
    print(f"Backed up to {file}. It holds children's health data: keep it encrypted.")


def restore(file: Path, erasures: Path | None, yes: bool) -> None:
    _require_embedded()
    with file.open("rb") as backup:
        if backup.read(len(DUMP_SIGNATURE)) != DUMP_SIGNATURE:
            raise LaunchError(f"{file} was not made by `spektra backup`. Nothing was changed.")
    os.umask(0o077)
    home = environment.home()
    with claim_home(), socket_folder() as sockets, Valkey(home, sockets).start():
        present = Postgres(home, sockets)
        if present.exists() and not yes:
            _confirm(f"This replaces everything in {present.data} with the backup.")
        os.environ.update(DATABASE_URL=present.url, REDIS_URL=environment.redis_socket_url(sockets))
        workshop = home / "restoring"
        shutil.rmtree(workshop, ignore_errors=True)
        workshop.mkdir()
        try:
            later = workshop / environment.JOURNAL
            later.write_text("".join(f"{line}\n" for line in _whole_journal(present, copy=erasures)))
            restored = Postgres(workshop, sockets)
            with restored.start():
                options = ["--single-transaction", "--no-owner", "--no-privileges", f"--dbname={restored.url}"]
                output_of("Reading the backup", [program("pg_restore"), *options, file.absolute()])
                applied = output_of("Bringing the backup up to date", roles.command("catch-up", later))
            later.replace(home / environment.JOURNAL)
            present.replace_with(restored)
        except LaunchError as error:
            raise LaunchError(f"{error} Nothing was changed.") from error
        finally:
            shutil.rmtree(workshop, ignore_errors=True)
    print(f"Restored {file}. {applied.strip()}")


def _whole_journal(present: Postgres, *, copy: Path | None) -> list[str]:
    """Every entry on record anywhere: the data folder's file survives the database, and the reverse."""
    from children import journal

    ours = environment.home() / environment.JOURNAL
    try:
        parts = [journal.read(file) for file in (ours if ours.exists() else None, copy) if file]
    except ValueError as error:
        raise LaunchError(str(error)) from error
    if present.exists():
        export = roles.command("manage", "erasures", "--skip-checks", "export")
        try:
            with present.start():
                parts.append(output_of("Listing the journal", export).splitlines())
        except LaunchError:
            print("The present database cannot be read, so its own journal is not used.", file=sys.stderr)
    if not parts:
        print(f"No {ours.name} was found. If you kept a copy, restore again with --erasures.", file=sys.stderr)
    return list(dict.fromkeys(line for lines in parts for line in lines))


@contextmanager
def _database() -> Iterator[str]:
    if url := environment.recorded().get("DATABASE_URL"):
        yield url
        return
    with claim_home(), socket_folder() as sockets:
        postgres = Postgres(environment.home(), sockets)
        if not postgres.exists():
            raise LaunchError(f"There is no database in {environment.home()}. Set SPEKTRA_HOME to the data folder.")
        with postgres.start():
            yield postgres.url


def _require_embedded() -> None:
    recorded = environment.recorded().get("DATABASE_URL")
    if os.environ.get("DATABASE_URL") or (recorded and not (environment.home() / "postgres").exists()):
        raise LaunchError("This site uses your own PostgreSQL (DATABASE_URL). Use pg_dump and pg_restore on it.")


def _confirm(warning: str) -> None:
    if not sys.stdin.isatty():
        raise LaunchError(f"{warning} Add --yes to go ahead.")
    if input(f"{warning} Type yes to go ahead: ").strip().lower() != "yes":
        raise LaunchError("Nothing was changed.")
