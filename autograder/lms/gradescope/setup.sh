#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image. The system's Python is left as it is.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
# Outside the root folder, which student code cannot enter.
env=${AUTOGRADER_ENV:-/opt/autograder}
umask 022

if ! python3 -m pip --version > /dev/null; then
    apt-get update
    apt-get install -y python3-pip
fi
python3 -m pip install --no-cache-dir --upgrade --target "$env/uv" uv

export UV_NO_CACHE=1 UV_PYTHON_INSTALL_DIR="$env/python"
export UV_PYTHON_PREFERENCE=${UV_PYTHON_PREFERENCE:-only-managed}
cd "$root/source"
"$env/uv/bin/uv" venv --clear --no-project --python "$(cat python-version)" "$env/venv"
"$env/uv/bin/uv" pip install --python "$env/venv/bin/python" --compile-bytecode \
    --requirements requirements.txt --constraints constraints.txt

# A fault in the lesson or the checks fails the build, and not the first student's submission.
bash run_autograder --rehearse
