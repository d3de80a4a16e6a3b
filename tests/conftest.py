import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


def _folder(variable):
    if not os.environ.get(variable) or not Path(os.environ[variable]).is_dir():
        pytest.skip(f"needs public data: set {variable}")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def public_data():
    return _folder("SEMPARSE_DATA")


@pytest.fixture(scope="session")
def oracle():
    return _folder("SEMPARSE_ORACLE")


@pytest.fixture(autouse=True)
def _gpu(request, monkeypatch):
    """Without CUDA, a test marked `gpu` runs on a stand-in for it."""
    with ExitStack() as stack:
        if request.node.get_closest_marker("gpu"):
            from tests.pretend_cuda import cuda_or_stand_in

            stack.enter_context(cuda_or_stand_in(monkeypatch))
        yield
