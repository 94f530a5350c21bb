#!/bin/sh
# usage: venv.sh FOLDER
# Brings the tests' Python environment up to date.
set -eu
venv=$1

requirements=$(dirname "$0")/requirements.txt
if ! cmp -s "$requirements" "$venv/requirements.txt"; then
    python3 -m venv "$venv"
    # The tests import a small part of these packages, and compiling all takes a minute.
    "$venv/bin/pip" install --quiet --no-compile --requirement "$requirements"
    cp "$requirements" "$venv/requirements.txt"
fi
