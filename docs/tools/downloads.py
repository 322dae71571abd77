"""The files that the site offers, made from this checkout."""

import io
import zipfile
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from flit_core.buildapi import build_wheel

import bayes_pure
from bayes_pure._joining.library import core_file, single_file

ROOT = Path(__file__).parents[2]
WHEEL = f"downloads/bayes_pure-{bayes_pure.__version__}-py3-none-any.whl"
EXAMPLES = "downloads/examples.zip"
# The public names that each single file is cut down to. No names means all of them.
SINGLE_FILES = {
    "bayes_pure.py": [],
    "downloads/bayes_theorem.py": ["bayes", "Belief", "DiagnosticTest"],
    "downloads/bayes_text.py": ["TextClassifier"],
    "downloads/bayes_ab.py": ["ABTest"],
}


def downloads() -> dict[str, bytes]:
    """Map each download's place in the site to its bytes."""
    files = {path: single_file(only).encode() for path, only in SINGLE_FILES.items()}
    files["downloads/bayes_core.py"] = core_file().encode()
    return {**files, WHEEL: wheel(), EXAMPLES: zipped_examples()}


def wheel() -> bytes:
    with TemporaryDirectory() as folder, chdir(ROOT):
        return Path(folder, build_wheel(folder)).read_bytes()


def zipped_examples() -> bytes:
    """Keep the paths that the docs use, so that their commands run as pasted."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted((ROOT / "docs/examples").rglob("*")):
            archive.write(path, path.relative_to(ROOT))
    return content.getvalue()
