"""The serving page's own recipe, on loopback."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.browser import driver
from tests.files import FORMS, ROOT
from tests.tables import BASE


def test_a_class_starts_on_the_teachers_file_behind_nginx(visit, tmp_path):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("it needs nginx")
    recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/serving.md").read_text("utf-8"), re.S)[
        1
    ]
    port = driver.free_port()
    folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    with driver.serve(sys.executable, "-m", "linreg_lab", FORMS / "headerless.txt") as server:
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; error_log stderr; events {} http {"
            + "".join(f"{name}_temp_path {name};" for name in folders)
            + f"access_log off; server {{ listen 127.0.0.1:{port};"
            + recipe.replace("8501", str(server.port))
            + "} }"
        )
        proxy = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        try:
            front = driver.Server(f"http://127.0.0.1:{port}", port, proxy)
            driver.wait_until_up(front)
            app = visit("?alpha=0.1", on=front)
            app.sees("headerless.txt · m = 24")
            app.playing()
            app.upload(BASE)
            app.sees("base.csv · m = 24")
            visit(on=front).sees("headerless.txt")
        finally:
            proxy.kill()
            proxy.wait()
