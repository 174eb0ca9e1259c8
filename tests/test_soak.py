import subprocess
import sys


def test_a_short_soak_loses_doubles_and_revives_nothing():
    command = [sys.executable, "-m", "tools.soak", "--quick", "--messages", "300"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=420)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Every message was read" in result.stdout
