"""run.py, with a stand-in for the app."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.files import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it sends POSIX signals")
APP = "import os, sys, time; print(os.getpid(), sys.prefix, flush=True); time.sleep(60)"


def test_an_old_python_is_named():
    code = "import runpy, sys; sys.version_info = (3, 9); runpy.run_path('run.py')"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert "needs Python 3.11 or later" in done.stderr


def test_another_pythons_environment_is_rebuilt_and_the_server_ends_with_run_py(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / "linreg_lab.py").write_text(APP)
    (tmp_path / "pip.py").write_text("")  # found before the real one, so nothing is fetched
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).write_text("")
    (stale := tmp_path / ".venv" / "bin" / "python").parent.mkdir(parents=True)
    stale.write_text("#!/bin/sh\necho 3.10.0")
    stale.chmod(0o755)
    (tmp_path / ".venv" / "installed-app").write_text("")

    command = [sys.executable, "run.py"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as started:
        assert "Setting up" in started.stdout.readline()
        server, prefix = started.stdout.readline().split()
        started.terminate()
    assert (prefix, started.returncode) == (str(tmp_path / ".venv"), 128 + signal.SIGTERM)
    with pytest.raises(ProcessLookupError):
        os.kill(int(server), 0)
