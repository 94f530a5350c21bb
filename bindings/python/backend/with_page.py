"""Maturin's build backend, which here first builds the explorer's page for the `cube` program."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Any

import maturin
from maturin import (
    build_editable,
    build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

REPOSITORY = Path(__file__).resolve().parents[3]

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def build_wheel(*arguments: Any, **options: Any) -> str:
    # Without Node.js this says so, and all else is built.
    subprocess.run(["make", "-C", REPOSITORY, "page"], check=True)
    return str(maturin.build_wheel(*arguments, **options))
