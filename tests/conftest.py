import os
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


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs CUDA")
