import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
RUN_PAGES = """
import sys
sys.path.insert(0, sys.argv[1])
from importlib.metadata import distribution
from importlib.resources import files
from streamlit.testing.v1 import AppTest
for package in ("explorer.ui", "explorer.pages", "explorer.data"):
    assert str(files(package)).startswith(sys.argv[1])
assert distribution("tree-explorer").entry_points["tree-explorer"].load()
app = AppTest.from_file(str(files("explorer.ui") / "app.py"), default_timeout=200).run()
assert not app.exception and app.get("bidi_component")
"""


def test_the_wheel_holds_every_file_and_runs_from_another_folder(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("explorer", "pages", "data"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    wanted = {path.relative_to(source).as_posix() for path in source.glob("*/**/*") if path.is_file()}
    build = f"from setuptools.build_meta import build_wheel; build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name if name.startswith("explorer/") else f"explorer/{name}" for name in wanted} <= set(
            wheel.namelist()
        )
        wheel.extractall(site)
    subprocess.run([sys.executable, "-c", RUN_PAGES, str(site)], cwd=tmp_path, check=True)
