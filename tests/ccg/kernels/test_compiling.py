import shutil
import subprocess
import sys

from semparse.ccg.kernels import compiling

KERNEL = """
from .kernels.compiling import compiled
{}
@compiled
def {}():
    return {}
"""
CALL = "from package.caller import outer; print(outer(), len(outer.stats.cache_hits))"


def test_the_cache_serves_until_a_called_file_changes(tmp_path):
    package = tmp_path / "package"
    (package / "kernels").mkdir(parents=True)
    shutil.copy(compiling.__file__, package / "kernels")
    (package / "caller.py").write_text(KERNEL.format("from .callee import inner", "outer", "inner()"))

    def result_and_cache_hits(value):
        (package / "callee.py").write_text(KERNEL.format("", "inner", value))
        return subprocess.check_output([sys.executable, "-c", CALL], cwd=tmp_path, text=True).split()

    assert [result_and_cache_hits(value) for value in (1, 1, 20)] == [["1", "0"], ["1", "1"], ["20", "0"]]
