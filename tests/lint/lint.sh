#!/usr/bin/env bash
# Run through `./run lint`, which installs the tools and writes build/compile_commands.json.
set -euo pipefail

if [[ ${1:-} == --changed ]]; then
    list() { git diff --name-only --diff-filter=d "${LINT_BASE:-origin/main}" -- "$@"; }
else
    list() { git ls-files -- "$@"; }
fi
files() {
    { list "$@" && git ls-files --others --exclude-standard -- "$@"; } | sort -u
}

status=0
check() {
    echo "lint: $1"
    xargs --no-run-if-empty --delimiter='\n' "${@:2}" || status=1
}

check clang-format clang-format --dry-run --Werror < <(files '*.c' '*.h' '*.cpp')
check shellcheck shellcheck < <(files run .ci/run '*.sh' '*.bash')
check flake8 /usr/bin/flake8 < <(files '*.py')
# Each folder of scripts is its own top level, as when it runs.
while read -r folder; do
    check "mypy $folder" /usr/bin/mypy --strict --ignore-missing-imports --no-error-summary \
        --cache-dir build/mypy < <(git ls-files -co --exclude-standard -- "$folder/*.py")
done < <(files '*.py' ':!tests' | xargs -r -d '\n' dirname | cut -d/ -f1-2 | sort -u)
# The compiler's own warnings count too. tests/builds compiles the files for Windows.
check clang-tidy --max-procs="$(nproc)" --max-args=8 clang-tidy -p build --quiet \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-Werror --extra-arg=-fno-caret-diagnostics \
    < <(files '*.c' ':!*/windows/*' ':!*_windows.c')
exit $status
