"""Where this installation keeps its data and finds its servers. The settings read this, so it imports no Django."""

import fcntl
import ipaddress
import json
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

JOURNAL = "erasures.jsonl"
RECORD = "running.json"
LOCK = "running.lock"


def home() -> Path:
    """The data folder, which may not exist yet."""
    if named := os.environ.get("SPEKTRA_HOME"):
        return Path(named).expanduser().absolute()
    if os.geteuid() == 0:
        return Path("/var/lib/spektra")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "spektra"


def make_home() -> Path:
    folder = home()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key() -> str:
    if given := os.environ.get("SPEKTRA_SECRET_KEY"):
        return given
    path = home() / "secret-key"
    if not path.exists():
        # Linking a finished file means that processes starting together agree on one whole key.
        with tempfile.NamedTemporaryFile("w", dir=make_home()) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def recorded() -> dict[str, str]:
    """The variables of the `spektra up` that is running in this home; none if it has stopped or was killed."""
    try:
        with (home() / LOCK).open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return json.loads((home() / RECORD).read_text())
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        pass
    return {}


def find(name: str) -> str | None:
    return os.environ.get(name) or recorded().get(name)


def public_url() -> str:
    return (find("SPEKTRA_URL") or "http://127.0.0.1:8000").rstrip("/")


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def database_url() -> str:
    # With no server the settings must still import, so name a socket that nothing listens on.
    return find("DATABASE_URL") or postgres_socket_url(home() / "not-running")


def redis_url() -> str:
    return find("REDIS_URL") or redis_socket_url(home() / "not-running")


def broker_url() -> str:
    """`redis_url()` as Celery spells it.

    The embedded server keeps the queues in a database of their own. An outside server is used only in the database
    that the operator named: it may have no other, and the sweep queues again whatever a flush removes.
    """
    url = urlsplit(redis_url())
    options = dict(parse_qsl(url.query))
    if url.scheme == "unix":
        options["virtual_host"] = options.pop("db", "1")
        return f"redis+socket://{url.netloc}{url.path}?{urlencode(options)}"
    if url.scheme == "rediss":
        options.setdefault("ssl_cert_reqs", "required")  # Celery would otherwise accept any certificate.
    return url._replace(query=urlencode(options)).geturl()


def postgres_socket_url(folder: Path, database: str = "spektra") -> str:
    return f"postgresql://spektra@{quote(str(folder), safe='')}/{database}"


def redis_socket_url(folder: Path) -> str:
    return f"unix://{quote(str(folder))}/valkey.sock"
