"""The package as a user gets it: from a wheel that is built from the sdist."""

import os
import re
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest
from pages import blocks_of
from shop import ROOT

VERSION = re.search(r'^version = "(.*)"$', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[1]
# scripts/install-tools puts Pydantic's and psycopg's there.
WHEELS = Path(sys.prefix, "wheels")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", dist, ROOT / "python")
    return dist


def test_the_files_have_the_crates_version_the_licences_and_the_types(dist):
    name = f"hookpost-{VERSION}"
    with (
        zipfile.ZipFile(dist / f"{name}-py3-none-any.whl") as wheel,
        tarfile.open(dist / f"{name}.tar.gz") as sdist,
    ):
        assert "hookpost/py.typed" in wheel.namelist()
        metadata = wheel.read(f"{name}.dist-info/METADATA").decode()
        assert re.findall(r"^Requires-Dist: (\w+)", metadata, re.MULTILINE) == ["pydantic"]
        for licence in ("LICENSE-APACHE", "LICENSE-MIT"):
            text = (ROOT / licence).read_bytes()
            assert wheel.read(f"{name}.dist-info/licenses/{licence}") == text
            assert sdist.extractfile(f"{name}/{licence}").read() == text


def test_the_readme_works_with_the_wheel_and_one_driver(dist, tmp_path, url, account, committed):
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", "--no-index"]
    [readme] = blocks_of("python/README.md")

    run(*pip, "--find-links", WHEELS, *dist.glob("*.whl"))
    assert str(tmp_path) in run(python, "-I", "-c", "import hookpost; print(hookpost.__file__)")
    run(*pip, "--find-links", WHEELS, "psycopg[binary]")
    env = {**os.environ, "DATABASE_URL": url}
    printed = run(python, "-I", "-c", readme.replace("acme", account), cwd=tmp_path, env=env)

    assert printed == "invoice-7-paid\n"
    assert [event["data"] for event in committed("hookpost.events")] == [{"id": 7}]
