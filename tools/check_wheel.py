"""Build the wheel, install it in an empty environment, and run Spektra from it in another folder.

python -m tools.check_wheel
"""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
import zipfile
from pathlib import Path
from typing import Any

from spektra.launcher.processes import Process, temporary_folder

PROJECT = Path(__file__).parent.parent
PACKAGES = {"spektra", "dashboard", "memories", "children"}
MESSAGE = "Alfie has dyslexia and goes to Oakfield Primary. His SENCO is Mrs Okoro."


def main() -> None:
    with temporary_folder() as folder:
        run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, PROJECT)
        wheel = next(folder.glob("*.whl"))
        with zipfile.ZipFile(wheel) as archive:
            top = {name.partition("/")[0] for name in archive.namelist() if ".dist-info" not in name}
        require(top == PACKAGES, f"it holds {sorted(top)}")

        # The lock only picks versions here. What gets installed is what the wheel itself asks for.
        run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
        pip = [sys.executable, "-m", "pip", "--python", str(folder / "venv/bin/python")]
        run(*pip, "install", "--no-compile", "--constraint", PROJECT / "requirements/run.txt", wheel)
        check_it_runs(folder)
        print(f"The wheel ({wheel.stat().st_size / 1e6:.0f} MB) installs, serves its pages and remembers.")


def check_it_runs(folder: Path) -> None:
    spektra = folder / "venv/bin/spektra"
    inherited = ("SPEKTRA_", "DATABASE_URL", "REDIS_URL", "PYTHON")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(inherited)}
    options: dict[str, Any] = {"cwd": folder, "env": variables | {"SPEKTRA_HOME": str(folder / "home")}}
    with Process("up", [spektra, "up", "--port=0"], logs=folder, **options) as up:
        up.wait_until(lambda: "Press Ctrl-C" in up.output(), seconds=300)
        site = re.findall(r"ready at (\S+)", up.output())[0]
        key = run(spektra, "key", "wheel", **options).split()[-1]

        def fetch(path: str, body: object = None) -> str:
            headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
            data = None if body is None else json.dumps(body).encode()
            with urllib.request.urlopen(urllib.request.Request(site + path, data, headers), timeout=30) as response:
                return response.read().decode(errors="replace")

        assets = re.findall(r'"(/static/[^"]+)"', fetch("/"))
        require(bool(assets), "its first page names no style sheet")
        for asset in assets:
            fetch(asset)

        child = json.loads(fetch("/api/children", {"name": "Alfie", "consent": True}))["id"]
        conversation = json.loads(fetch(f"/api/children/{child}/conversations", {}))["id"]
        fetch(f"/api/conversations/{conversation}/messages", {"messages": [{"role": "user", "content": MESSAGE}]})
        deadline = time.monotonic() + 30
        while json.loads(fetch(f"/api/conversations/{conversation}"))["unread"] and time.monotonic() < deadline:
            time.sleep(0.2)
        context = json.loads(fetch(f"/api/children/{child}/context"))["context"]
        require(all(word in context for word in ("dyslexia", "Oakfield", "Okoro")), f"it remembered {context!r}")


def run(*command: str | Path, **options: Any) -> str:
    result = subprocess.run(command, capture_output=True, text=True, **options)
    require(result.returncode == 0, f"{' '.join(map(str, command))} said:\n{result.stdout}{result.stderr}")
    return result.stdout


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(f"The wheel is faulty: {otherwise}")


if __name__ == "__main__":
    main()
