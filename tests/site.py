"""A pytest plugin: a real `spektra up`, shared by the end-to-end tests."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from email import message_from_bytes, policy

import pytest

from spektra.launcher.processes import Process, temporary_folder
from tests.servers import is_site_setting

SPEKTRA = [sys.executable, "-m", "spektra"]


class Site:
    """`with Site(SPEKTRA_MODEL="mock") as site:` runs it on a free port, in a temporary data folder.

    Positional arguments go to `spektra up`. Keywords are environment variables.
    """

    def __init__(self, *arguments, **variables):
        self._arguments = arguments
        self._cleanup = ExitStack()
        self._folder = self._cleanup.enter_context(temporary_folder())
        self.home = self._folder / "home"
        self.environment = {name: value for name, value in os.environ.items() if not is_site_setting(name)}
        self.environment |= {"SPEKTRA_HOME": str(self.home), **variables}
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        self._cleanup.close()

    def start(self):
        environment = self.environment
        if "--demo" in self._arguments:
            self.home = self._folder / "home" / "demo"
            environment = environment | {"SPEKTRA_HOME": str(self.home.parent)}
            self.environment = environment | {"SPEKTRA_HOME": str(self.home)}
        command = [*SPEKTRA, "up", "--port=0", *self._arguments]
        self.process = Process("up", command, logs=self._folder, env=environment)
        self.process.wait_until(lambda: "Press Ctrl-C" in self.process.output(), seconds=300)
        self.output = self.process.output()
        self.url = re.search(r"ready at (\S+)", self.output)[1]
        link = re.search(rf"{re.escape(self.url)}/\S+", self.output)
        self.setup_link = link and link[0]

    def stop(self):
        if self.process:
            self.process.stop()

    def run(self, *arguments, **variables):
        """Run `spektra ...` as from a second terminal, and give the finished process."""
        return subprocess.run(
            [*SPEKTRA, *map(str, arguments)],
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def manage(self, *arguments):
        """What a Django command printed. Each call starts Django afresh, which takes a second or two."""
        result = self.run("manage", *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def python(self, code):
        """What `code` printed, run against this site's database."""
        return self.manage("shell", "--no-imports", "--verbosity=0", "--command", code)

    def key(self, name="tests"):
        return self.manage("key", name).splitlines()[-1]

    def mail(self):
        """Every e-mail sent so far, oldest first, as `email.message.EmailMessage`."""
        files = sorted((self.home / "mail").glob("*"), key=lambda file: file.stat().st_mtime_ns)
        texts = [text for file in files for text in file.read_bytes().split(b"-" * 79 + b"\n") if text.strip()]
        return [message_from_bytes(text, policy=policy.default) for text in texts]

    def logs(self):
        return "".join(file.read_text(errors="replace") for file in sorted((self.home / "logs").iterdir()))


@pytest.fixture(scope="session")
def site():
    """Shared, so each test makes accounts and children of its own and assumes nothing about totals."""
    with Site() as running:
        yield running
