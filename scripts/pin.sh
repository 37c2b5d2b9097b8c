#!/bin/sh
# Pin every package for start.py, on all systems at once. Pass --upgrade to move to newer versions.
cd "$(dirname "$0")/.." || exit
echo uv | uv pip compile pyproject.toml - --extra dev --universal --python-version 3.11 \
    --no-annotate --custom-compile-command "sh scripts/pin.sh" --quiet -o requirements.txt "$@"
