"""The Python code in the docs."""

import re

from shop import ROOT


def blocks_of(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def write_guide(directory):
    """Writes each block to the file that its first line names."""
    for block in blocks_of("docs/guides/python.md"):
        (directory / re.match(r"# (\w+\.py)\n", block)[1]).write_text(block)
