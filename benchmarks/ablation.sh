#!/usr/bin/env bash
# Fit and score each row of the ablation table, one to a core: bash benchmarks/ablation.sh DATA WORK_FOLDER
set -euo pipefail
cores=$(env -u OMP_NUM_THREADS nproc)
export data=$1 work=$2 here=$(dirname "$0") OMP_NUM_THREADS=1
mkdir -p "$work"
annotate build-dataset "$data/equipment/entries.jsonl" -o "$work/paper" --rule paper > "$work/paper.log"
annotate build-dataset "$data/equipment/entries.jsonl" -o "$work/context" > "$work/context.log"

row() {
  train fit "$work/$2" -o "$work/$1" --encoder google-bert/bert-base-chinese --layers 2 --epochs 1 --evaluations 1 \
    "${@:3}" > "$work/$1.log" 2>&1
  python "$here/accuracy.py" "$data" "$work/$1" > "$work/$1.scores"
}
export -f row

xargs -L1 -P"$cores" bash -c 'row "$@"' _ <<'ROWS'
4-partial context
5-no-boundary context --no-boundary
3-augment context --no-partial
2-context context --no-partial --no-augment
1-paper paper --epochs 5
ROWS
tail "$work"/*.scores
