import os
import re
import subprocess
import sys
from pathlib import Path

from pages import blocks_of, write_guide
from shop import ROOT


def test_mypy_finds_each_mistake_and_none_in_the_docs(tmp_path):
    usage = Path(__file__).with_name("typed_usage.py").read_text()
    (tmp_path / "usage.py").write_text(usage)
    (tmp_path / "readme.py").write_text(*blocks_of("python/README.md"))
    write_guide(tmp_path)

    mypy = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "."],
        cwd=tmp_path,
        env={**os.environ, "MYPYPATH": str(ROOT / "python/src")},
        capture_output=True,
        text=True,
        check=False,
    )

    expected = [
        ("usage.py", str(number), line.partition("  # ")[2])
        for number, line in enumerate(usage.splitlines(), start=1)
        if "  # " in line
    ]
    found = re.findall(r"^(.*?):(\d+): error: .*\[(.*)\]$", mypy.stdout, re.MULTILINE)
    assert found == expected, mypy.stdout + mypy.stderr
