#!/usr/bin/env bash
# The experiments on entity recognition: recognition.sh DATA RESULTS [plain | bert | size | cross]...
set -euo pipefail
ner=$1/ner results=$2
shift 2
subset=(--characters 40000 --test-characters 40000 --evaluations 3)
bert=(--encoder google-bert/bert-base-chinese --layers 4 --batch-tokens 512 --epochs 5)
equipment=()
for label in AIRCRAFT SHIP FIREARM MISSILE TANK ELECTRONIC ARTILLERY MASS_DESTRUCTION EXPLOSIVE SPACE NEW 试验要素 weapon; do
  equipment+=(--rename "$label=equipment")
done

for part in ${@:-plain bert size cross}; do
  case $part in
    plain)
      train experiment models "$ner/nd-ner" -o "$results/plain" "${subset[@]}" \
        --models crf,lstm-crf,bilstm-crf,cnn-bilstm-crf,lattice-lstm-crf ;;
    bert)
      train experiment models "$ner/nd-ner" -o "$results/bert" "${subset[@]}" "${bert[@]}" \
        --models bert-crf,bert-bigru-crf,bert-idcnn-crf,bert-bilstm-crf,boundary ;;
    size)
      train experiment size "$ner/nd-ner" -o "$results/bert" "${subset[@]}" "${bert[@]}" --models bert-bilstm-crf ;;
    cross)
      train experiment cross "$ner/nd-ner" "$ner/ccks2020.jsonl" "$ner/news.jsonl" -o "$results/bert" "${bert[@]}" \
        --models bert-bilstm-crf --characters 20000 --test-characters 14000 --seeds 2 "${equipment[@]}" ;;
    *) echo "no part $part" >&2; exit 2 ;;
  esac
done
