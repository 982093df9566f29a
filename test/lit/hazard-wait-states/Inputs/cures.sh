#!/bin/bash
# cures.sh TEST SCRATCH CPU: each line of TEST that ends in "; cure" is needed. The file is silent as
# it is, has the findings that it lists without those lines, and is silent again after --fix.
set -euxo pipefail
lint=(amdgpu-lint --all --verbose --select hazard-wait-states --mcpu "$3")

"${lint[@]}" "$1" | grep 'no findings'
grep -v '; cure$' "$1" >"$2"
"$(dirname "$0")/../../Inputs/exits" 1 "${lint[@]}" "$2" |
  FileCheck "$1" --implicit-check-not='[hazard-wait-states]'
echo 'levels: {hazard-wait-states: error}' >"$2.yaml"
"${lint[@]}" --config "$2.yaml" --fix "$2"
"${lint[@]}" "$2" | grep 'no findings'
