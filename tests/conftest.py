import os

from hypothesis import settings

if "PYTEST_XDIST_WORKER" in os.environ:  # each has a core, so more threads would only wait
    os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
