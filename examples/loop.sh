#!/usr/bin/env bash
# Mines the example log, trains on what was mined, and summarizes a new article with the result: loop.sh [FOLDER]
set -euo pipefail
examples=$(dirname "$0")
runs=${1:-runs/loop}

qa-ray mine --articles "$examples/articles.jsonl" --queries "$examples/queries.csv" --output "$runs/mined" >/dev/null
[[ -d $runs/models ]] || qa-ray train attention --data "$runs/mined" --output "$runs/models" >/dev/null
qa-ray summarize "$examples/ferry.txt" --models "$runs/models"
