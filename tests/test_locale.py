"""Every stage, in a folder with Chinese and a space, under a locale that has no Chinese."""

import os
import shutil
import subprocess
import sys

# One process for all, as each would take seconds to import torch.
COMMANDS = """
import importlib, shlex, sys
for program, *arguments in map(shlex.split, sys.argv[1:]):
    importlib.import_module(f"{program}.commands").main(arguments, standalone_mode=False)
"""


def test_every_stage_in_an_ascii_locale(model, tiny_encoder, sample, tmp_path):
    folder = tmp_path / "武 库"
    shutil.copytree(model, folder / "模型")
    shutil.copytree(tiny_encoder, folder / "编码器")
    shutil.copy(sample, folder / "条目.jsonl")
    commands = [
        "wuku init 工作",
        "crawler import 条目.jsonl -o 导入.jsonl",
        "annotate build-dataset 导入.jsonl -o 数据 --table 工作/table",
        "annotate convert 数据/dev.tsv -o 语料.bio --rename 国家=国别",
        "annotate check 数据 语料.bio",
        "train fit 数据/dev.tsv -o 新模型 --encoder 编码器 --epochs 0.2 --checkpoint-minutes 0",
        "train evaluate 新模型 数据/test.tsv --device cpu",
        "train experiment cross 语料.bio 数据/test.tsv -o 实验 --model crf --seeds 1",
        *(f"wuku extract 模型 条目.jsonl -o 事实.{ending}" for ending in ("jsonl", "parquet", "xlsx")),
        "wuku merge 事实.jsonl -o 合并.csv",
        "wuku audit 事实.jsonl 条目.jsonl",
        "annotate review 模型 条目.jsonl -o 校对 --count 3",
        "wuku extract 模型 该机是中国研制的战斗机。 --title 鲲 --triples",
    ]
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run([sys.executable, "-c", COMMANDS, *commands], cwd=folder, env=locale, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()[-3000:]
    assert '["鲲","国家","中国"]' in result.stdout.decode()
    assert "B-国别" in (folder / "语料.bio").read_text("utf-8")
    assert "语料" in (folder / "实验/cross.md").read_text("utf-8")
    assert (folder / "新模型/network.onnx").exists()
