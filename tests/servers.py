"""A pytest plugin: every test process gets its own throwaway PostgreSQL, Valkey and data folder.

It is loaded from pyproject.toml, so that it runs before pytest-django imports the settings.
"""

import os
from contextlib import ExitStack

import pytest

from spektra.launcher import LaunchError
from spektra.launcher.processes import temporary_folder
from spektra.launcher.servers import Postgres, Valkey, socket_folder

SERVERS = pytest.StashKey()
CLEANUP = pytest.StashKey()


def is_site_setting(name):
    """Whether a variable could point a test at a real site's data, mail server or model."""
    return name != "SPEKTRA_CACHE" and name.startswith(("SPEKTRA_", "OPENAI_", "DATABASE_URL", "REDIS_URL", "CELERY_"))


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config):
    cleanup = early_config.stash[CLEANUP] = ExitStack()
    early_config.add_cleanup(cleanup.close)
    home = cleanup.enter_context(temporary_folder())
    sockets = cleanup.enter_context(socket_folder())
    postgres, valkey = early_config.stash[SERVERS] = Postgres(home, sockets, durable=False), Valkey(home, sockets)
    for name in list(filter(is_site_setting, os.environ)):
        del os.environ[name]
    os.environ.update(SPEKTRA_HOME=str(home), DATABASE_URL=postgres.url, REDIS_URL=valkey.url)
    return (yield)


def pytest_collection_finish(session):
    if session.items and not session.config.option.collectonly:
        try:
            for server in session.config.stash[SERVERS]:
                session.config.stash[CLEANUP].enter_context(server.start())
        except LaunchError as error:
            pytest.exit(str(error), returncode=pytest.ExitCode.INTERNAL_ERROR)
