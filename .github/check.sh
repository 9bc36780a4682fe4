#!/usr/bin/env bash
# The action's last step. Takes the program as its argument, and the inputs as PATHS, ARGS and SARIF_FILE.
set -eo pipefail

read -r -d '' -a options <<< "${ARGS:-}" || true
paths=()
while IFS= read -r path; do
    if [ -n "$path" ]; then paths+=("$path"); fi
done <<< "${PATHS:-}"

if [ -n "$SARIF_FILE" ]; then
    mkdir -p "$(dirname "$SARIF_FILE")"
    # Findings fail the step below, once they are annotated.
    "$1" check "${options[@]}" --format sarif -- "${paths[@]}" > "$SARIF_FILE" || [ $? -eq 1 ]
fi
"$1" check "${options[@]}" --format github -- "${paths[@]}"
