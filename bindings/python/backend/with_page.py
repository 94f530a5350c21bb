"""Maturin's build backend, which here first builds the explorer's page for the `cube` program."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Any

import maturin

REPOSITORY = Path(__file__).resolve().parents[3]

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
os.environ.setdefault("RUSTC_WRAPPER", str(REPOSITORY / "packaging/rustc-wrapper.sh"))

prepare_metadata_for_build_wheel = maturin.prepare_metadata_for_build_wheel


def _build_page() -> None:
    # Without Node.js this says so, and all else is built.
    subprocess.run(["make", "-C", REPOSITORY, "page"], check=True)


def build_wheel(*arguments: Any, **options: Any) -> Any:
    _build_page()
    return maturin.build_wheel(*arguments, **options)


def build_editable(*arguments: Any, **options: Any) -> Any:
    _build_page()
    return maturin.build_editable(*arguments, **options)


def build_sdist(*_: Any, **__: Any) -> Any:
    raise RuntimeError("the package is built within its repository; make a wheel, not an sdist")
