import os
import platform
import sys
from importlib.metadata import version

from benchmarks import accuracy, answering, browser, classroom, core, files, growth, improving

GROUPS = {
    "core": core,
    "files": files,
    "growth": growth,
    "improving": improving,
    "answering": answering,
    "browser": browser,
    "classroom": classroom,
    "accuracy": accuracy,
}


def main(names: list[str]) -> int:
    if set(names) - set(GROUPS):
        print(f"Choose among: {', '.join(GROUPS)}", file=sys.stderr)
        return 2
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pandas", "scikit-learn"))
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, "
        f"Python {platform.python_version()}, {libraries}\n"
    )
    print("| Work | Ours | Beside | Ratio | Goal |\n|---|---|---|---|---|")
    missed = 0
    for name in names or GROUPS:
        for line in GROUPS[name].measure():
            print(line, flush=True)
            missed += not line.is_met
    return int(missed > 0)


sys.exit(main(sys.argv[1:]))
