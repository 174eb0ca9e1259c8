import secrets
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from spektra import checks, environment
from spektra.launcher import LaunchError
from spektra.launcher.claim import claim_home, record
from tests.site import SPEKTRA

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("SPEKTRA_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def production(monkeypatch, home):
    monkeypatch.setenv("SPEKTRA_SECRET_KEY", secrets.token_urlsafe(48))
    monkeypatch.setenv("SPEKTRA_URL", "https://spektra.example.org")
    monkeypatch.setenv("SPEKTRA_EMAIL_URL", "smtp://mail.example.org")


def spektra(*arguments):
    return subprocess.run([*SPEKTRA, *arguments], capture_output=True, text=True, timeout=120)


def test_processes_starting_together_agree_on_one_private_secret(home):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: environment.secret_key(), range(8)))
    assert keys == {environment.secret_key()}
    assert len(keys.pop()) >= 50
    assert (home / "secret-key").stat().st_mode & 0o777 == 0o600


def test_a_record_counts_only_while_its_launcher_lives(home):
    with claim_home():
        record({"SPEKTRA_URL": "http://127.0.0.1:1234"})
        assert environment.public_url() == "http://127.0.0.1:1234"
    record({"SPEKTRA_URL": "http://127.0.0.1:1234"})
    assert environment.recorded() == {}


@pytest.mark.parametrize(
    ("redis", "broker"),
    [
        ("unix:///run/valkey.sock", "redis+socket:///run/valkey.sock?virtual_host=1"),
        ("unix:///run/valkey.sock?db=4", "redis+socket:///run/valkey.sock?virtual_host=4"),
        ("redis://:password@cache.example.org/2", "redis://:password@cache.example.org/2"),
        ("rediss://cache.example.org", "rediss://cache.example.org?ssl_cert_reqs=required"),
    ],
)
def test_celery_gets_the_same_server_in_its_own_spelling(monkeypatch, redis, broker):
    monkeypatch.setenv("REDIS_URL", redis)
    assert environment.broker_url() == broker


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [
        ("DATABASE_URL", "", "DATABASE_URL is not set"),
        ("DATABASE_URL", "mysql://me:hunter2@db.example.org/spektra", "starts with postgresql://"),
        ("DATABASE_URL", "postgres://me:hunter2/x@db.example.org/spektra", "DATABASE_URL is not a URL"),
        ("REDIS_URL", "", "REDIS_URL is not set"),
        ("SPEKTRA_SECRET_KEY", "", "secrets.token_urlsafe"),
        ("SPEKTRA_SECRET_KEY", "hunter2", "50 or more"),
        ("SPEKTRA_URL", "http://spektra.example.org", "https://"),
        ("SPEKTRA_URL", "https://example.org/spektra", "no path"),
        ("SPEKTRA_URL", "", "Other machines can reach"),
        ("SPEKTRA_EMAIL_URL", "", "reset a password"),
        ("SPEKTRA_MODEL", "gpt-4o", "OPENAI_API_KEY"),
    ],
)
def test_one_unsafe_or_missing_setting_stops_the_start_with_its_remedy(production, monkeypatch, name, value, remedy):
    checks.require_production_settings(listening_on="0.0.0.0")
    monkeypatch.setenv(name, value)
    with pytest.raises(LaunchError, match=remedy) as refusal:
        checks.require_production_settings(listening_on="0.0.0.0")
    assert "hunter2" not in str(refusal.value)


def test_the_deployment_check_is_clean_behind_https(production):
    result = spektra("manage", "check", "--deploy", "--fail-level=WARNING")
    assert result.returncode == 0, result.stderr


def test_production_will_not_serve_a_database_that_is_not_migrated(production):
    result = spektra("web", "--port=0")
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        "The database is not up to date. Run `spektra manage migrate`, then start again."
    ]


def test_a_command_with_no_database_says_what_to_do_in_one_line(home, monkeypatch):
    monkeypatch.delenv("DATABASE_URL")
    result = spektra("key", "bot")
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "Start it with `spektra up`" in line


def test_evaluate_needs_no_running_site_and_leaves_nothing(home, monkeypatch, tmp_path):
    monkeypatch.delenv("DATABASE_URL")
    monkeypatch.delenv("REDIS_URL")
    (tmp_path / "one.jsonl").write_text((PROJECT / "tests/cases/documents.jsonl").read_text().splitlines()[0])
    result = spektra("evaluate", tmp_path / "one.jsonl")
    assert result.returncode == 0, result.stderr
    assert "precision" in result.stdout
    assert not home.exists()


def test_the_launcher_stays_light():
    code = "import sys, spektra.cli; sys.exit(bool({'django', 'celery', 'rattler'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("lock", ["run", "dev"])
def test_the_locks_satisfy_the_project(lock):
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    lines = (PROJECT / f"requirements/{lock}.txt").read_text().splitlines()
    pins = dict(line.split()[0].split("==") for line in lines if not line.startswith("#"))
    wanted = project["dependencies"] + project["optional-dependencies"].get(lock, [])
    for requirement in map(Requirement, wanted):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier, "run `make lock`"
