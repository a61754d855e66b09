#!/usr/bin/env bash
# Fit and score each row of the ablation table: bash benchmarks/ablation.sh DATA WORK_FOLDER
# To take minutes, the models have 2 layers, and learn from a third of the entries and a quarter of the news.
set -euo pipefail
data=$1 work=$2
mkdir -p "$work"
awk 'NR % 3 == 0' "$data/equipment/entries.jsonl" > "$work/entries.jsonl"
awk 'NR % 4 == 0' "$data/documents/unlabelled-news.jsonl" > "$work/news.jsonl"
text=(--text-size 150000 --text "$work/news.jsonl")

build() {
  [[ -d $work/$1 ]] || annotate build-dataset "$work/entries.jsonl" -o "$work/$1" --held-out 0 "${@:2}" > "$work/$1.log"
}
row() {
  [[ -d $work/$1 ]] || train fit "$work/$2" -o "$work/$1" --encoder google-bert/bert-base-chinese --layers 2 \
    --epochs 1.5 --encoder-rate 1.5e-4 "${@:3}" > "$work/$1.log" 2>&1
  echo "== $1"
  for kind in news articles; do
    echo "$(train evaluate "$work/$1" "$data/documents/$kind-dev.jsonl" --facts | tail -n 1) $kind"
  done
}

build news "${text[@]}"
row all news
row no-owner-layer news --no-owners
build summaries
row no-news summaries
build uncomposed --no-compose "${text[@]}"
row no-composing uncomposed
build relabelled --teacher "$work/all" "${text[@]}"
row relabelling relabelled
build taught --teacher equipment "${text[@]}"
row bundled-teacher taught
