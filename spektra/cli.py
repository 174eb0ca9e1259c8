"""The `spektra` command. Django is imported only by the commands that need it."""

import argparse
import os
import signal
import sys
from pathlib import Path

from spektra import checks, environment
from spektra.launcher import LaunchError, backups, roles, servers, up
from spektra.launcher.processes import output_of

DJANGO_COMMANDS = {
    "key": "create an API key and print it: spektra key NAME (also --list, --revoke, --rotate)",
    "evaluate": "measure the configured extractor on labelled cases",
    "manage": "run any Django command",
}


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments and arguments[0] in DJANGO_COMMANDS:
            _django(arguments)
        else:
            options = vars(_parser().parse_args(arguments))
            options.pop("run")(**options)
    except LaunchError as error:
        sys.exit(str(error))
    except OSError as error:
        if not error.filename:
            raise
        sys.exit(f"Cannot use {error.filename}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="spektra", description="Memory for assistants that help parents with SEND.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("up", help="run everything on this machine: database, queue, workers and web")
    command.add_argument("--port", type=_port, default=8000, help="default 8000; 0 takes any free port")
    command.add_argument("--demo", action="store_true", help="use a separate data folder with invented families")
    command.set_defaults(run=up.run)

    command = commands.add_parser("web", help="serve the site, for production")
    command.add_argument("--host", default="127.0.0.1", help="default 127.0.0.1")
    command.add_argument("--port", type=_port, default=8000, help="default 8000")
    command.add_argument("--processes", type=_positive, default=roles.WEB_PROCESSES, help="default %(default)s")
    command.set_defaults(run=_web)

    command = commands.add_parser("worker", help="read messages and documents, for production")
    command.add_argument("--queue", choices=roles.QUEUES, help="only chats (live) or the rest (bulk); default both")
    command.add_argument("--threads", type=_positive, help="default 2, or 8 when a model extracts")
    command.set_defaults(run=_worker)

    commands.add_parser("beat", help="schedule the sweep and the purge, for production").set_defaults(run=_beat)

    command = commands.add_parser("backup", help="copy the embedded database to a file")
    command.add_argument("file", type=Path, nargs="?", help="default spektra-DATE-TIME.dump")
    command.set_defaults(run=backups.back_up)

    command = commands.add_parser("restore", help="replace the embedded database with a backup")
    command.add_argument("file", type=Path)
    command.add_argument("--erasures", type=Path, help="a copy of erasures.jsonl, if the data folder was lost")
    command.add_argument("--yes", action="store_true", help="replace an existing database without asking")
    command.set_defaults(run=backups.restore)

    for name, summary in DJANGO_COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("must be a number from 0 to 65535")
    return int(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def _web(host: str, port: int, processes: int) -> None:
    checks.require_production_settings(listening_on=host)
    listener = up.listen(host, port)
    roles.web(listener.detach(), processes=processes)


def _worker(queue: str | None, threads: int | None) -> None:
    checks.require_production_settings()
    roles.worker(queue, threads=threads)


def _beat() -> None:
    checks.require_production_settings()
    roles.beat()


def _django(arguments: list[str]) -> None:
    wants_help = "--help" in arguments or "-h" in arguments
    if arguments[0] == "evaluate" and not wants_help and not environment.find("DATABASE_URL"):
        with servers.throwaway() as variables:
            os.environ.update(variables)
            output_of("Preparing the database", roles.command("prepare"))
            roles.manage(arguments)
    else:
        roles.manage(arguments[1:] if arguments[0] == "manage" else arguments)
