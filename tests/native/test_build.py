import pytest

from vectorrally import InputError
from vectorrally._native.build import build
from vectorrally._native.loading import library


def test_a_changed_kernel_is_never_run_stale(tmp_path):
    (tmp_path / "kernel").mkdir()
    source, module = tmp_path / "kernel" / "answer.c", str(tmp_path / "module.py")
    source.write_text("int answer(void) { return 1; }\n")
    (first,) = build(tmp_path)
    source.write_text("int answer(void) { return 2; }\n")
    with pytest.raises(InputError, match="not been compiled"):
        library(module)
    build(tmp_path)
    assert library(module).answer() == 2
    assert not first.exists()
