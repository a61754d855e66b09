"""Settings that come from a dataclass's defaults, a TOML file and flags, each overruling the one before."""

import tomllib
from collections.abc import Callable
from dataclasses import Field, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

import click
from click.core import ParameterSource

from wuku.commands.cli import PATH
from wuku.errors import InputError
from wuku.io.files import read_text

T = TypeVar("T")

SETTINGS_FILE = Path("wuku.toml")
SECTIONS = ("fit", "distill")


def setting(default: Any, about: str, **limits: Any) -> Any:
    """A dataclass field. `limits` are `least` and `most`, or `choices`."""
    return field(default=default, metadata={"about": about, **limits})


def _kind(item: Field[Any]) -> Any:
    """The type of a setting, less the None of one that may be unset."""
    return (get_args(item.type) or [item.type])[0]


def _click_type(item: Field[Any]) -> click.ParamType:
    limits = item.metadata
    if "choices" in limits:
        return click.Choice(limits["choices"])
    ranges: dict[type, Any] = {int: click.IntRange, float: click.FloatRange}
    kind = _kind(item)
    return ranges[kind](limits.get("least"), limits.get("most")) if kind in ranges else click.types.convert_type(kind)


def setting_options(settings: type) -> Callable[[Any], Any]:
    """Give a command --config, and a flag for each setting."""

    def decorate(command: Any) -> Any:
        for item in reversed(fields(settings)):
            name = item.name.replace("_", "-")
            flag = f"--{name}/--no-{name}" if _kind(item) is bool else f"--{name}"
            command = click.option(flag, type=_click_type(item), default=item.default, help=item.metadata["about"])(
                command
            )
        return click.option("--config", type=PATH, help=f"Settings file.  [default: {SETTINGS_FILE}, if there]")(
            command
        )

    return decorate


def resolve_settings(settings: type[T], section: str, config: Path | None, flags: dict[str, Any]) -> T:
    context = click.get_current_context()
    given = {
        name: value for name, value in flags.items() if context.get_parameter_source(name) != ParameterSource.DEFAULT
    }
    path = config or SETTINGS_FILE
    stored = _read_section(settings, section, path) if config or path.exists() else {}
    return settings(**(stored | given))


def _read_section(settings: type, section: str, path: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(path, None, f"is not valid TOML: {error}") from error
    for name, table in document.items():
        if name.lower() not in SECTIONS or not isinstance(table, dict):
            raise InputError(path, None, f"{name!r} is not a section; put settings under [{section}]")
    known = {item.name: item for item in fields(settings)}
    values = {}
    for key, value in {name.lower(): table for name, table in document.items()}.get(section, {}).items():
        name = key.lower().replace("-", "_")
        if name not in known:
            hint = "".join(f"; did you mean {close}?" for close in get_close_matches(name, known, 1))
            raise InputError(path, None, f"[{section}] has no setting {key!r}{hint}")
        try:
            values[name] = _click_type(known[name]).convert(str(value), None, None)
        except click.BadParameter as error:
            raise InputError(path, None, f"{key}: {error.message}") from error
    return values
