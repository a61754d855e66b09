"""The file that describes a dataset or model folder, with its format version and compiled table."""

from pathlib import Path
from typing import Any

import orjson

from wuku.errors import InputError
from wuku.table import Table
from wuku.table.loading import common_table

DATASET = "dataset.json"
MODEL = "model.json"
FORMATS = {DATASET: 2, MODEL: 3}
_FIRST_MODEL_WITH_RUMOURS = 3


def write_manifest(path: Path, table: Table, **fields: Any) -> None:
    manifest = {"format": FORMATS[path.name], **fields, "table": table.to_json()}
    path.write_bytes(orjson.dumps(manifest, default=list, option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS))


def read_manifest(path: Path, *required: str) -> tuple[Table, dict[str, Any]]:
    try:
        manifest = orjson.loads(path.read_bytes())
        if manifest["format"] > FORMATS[path.name]:
            raise InputError(path, None, f"has format {manifest['format']}, from a newer wuku; upgrade wuku")
        table = Table.from_json(manifest["table"])
        if path.name == MODEL and manifest["format"] < _FIRST_MODEL_WITH_RUMOURS:
            common = common_table().words
            table.words = {role: common[role] for role in ("rumour", "denial", "headline")} | table.words
        return table, {field: manifest[field] for field in required} | manifest
    except (orjson.JSONDecodeError, KeyError, TypeError, AttributeError) as error:
        raise InputError(path, None, f"is damaged ({type(error).__name__}: {error})") from error
