"""The built wheel, and the examples in the docs."""

import os
import re
import subprocess
import sys
import zipfile

import pytest
from conftest import ROOT


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    program = "import sidestep as ss; print(ss.__file__, len(ss.record(ss.Robot.load('pi'), 2)))"
    settings = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=settings, text=True)
    assert said.strip() == f"{tmp_path / 'site' / 'sidestep' / '__init__.py'} 10"


PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch, capsys):
    """A block that follows a file's name in backticks is that file; a Python block is run."""
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(
        r"`([\w-]+\.\w+)`:\n\n```\w+\n(.*?)```", (ROOT / "docs/formats.md").read_text("utf-8"), re.S
    ):
        (tmp_path / name).write_text(text)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)), {})
    assert capsys.readouterr().out
