"""Reads a project's settings from its file and the environment."""

import ssl
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from schemas.errors import SettingsError
from schemas.settings.fields import Secret
from schemas.settings.project import Settings
from schemas.settings.rule_files import RuleFile
from schemas.settings.toml_files import explain_value, read_toml
from schemas.settings.word_files import read_word_file

FILE_NAME = "moodtide.toml"
ENV_PREFIX = "MOODTIDE_"
_SECRETS = (
    ("kafka", "password"),
    ("clickhouse", "password"),
    ("web", "token"),
    ("web", "edit_token"),
    ("inbox", "token"),
)
_TABLES = {*dict(_SECRETS), "local", "crawl", "emotion", "words", "monitoring", "alerts"}


def load_settings(folder: Path, environ: Mapping[str, str], path: Path | None = None) -> Settings:
    """The environment overrides the folder's file, or `path`. Paths are relative to `folder`."""
    path = path or folder / FILE_NAME
    if not path.exists():
        _refuse_misnamed(folder)
    values = _read_toml(path) if path.exists() else {}
    _respell_watch_names(values.get("watches"))
    for table, secret in _SECRETS:
        if secret in _table(values, table):
            raise SettingsError(
                f"{FILE_NAME}: {table}.{secret}: keep it out of this file; set "
                f"{ENV_PREFIX}{table.upper()}_{secret.upper()} or {table}.{secret}_file"
            )
    variables = _override(values, environ)
    for table, secret in _SECRETS:
        _resolve_files(folder, table, secret, _table(values, table))
    _apply_word_files(folder, _table(values, "words"))
    origins = _apply_rule_files(folder, values.get("sources"))
    try:
        return msgspec.convert(values, Settings, strict=False, dec_hook=_decode_secret)
    except msgspec.ValidationError as error:
        key, problem = explain_value(str(error))
        place = origins.get(key) or f"{variables.get(key, FILE_NAME)}: {key}"
        raise SettingsError(f"{place}: {problem}") from error


def _refuse_misnamed(folder: Path) -> None:
    """Refuses a misnamed file, which would be ignored in silence. Notepad adds `.txt` unseen."""
    for path in folder.glob("[Mm]*"):
        if path.name.lower().removesuffix(".txt") == FILE_NAME:
            raise SettingsError(f"{path.name}: rename it to {FILE_NAME}, or it is not read")


def watch_name(typed: str) -> str:
    """Mends a pasted name's no-break spaces and loose accents, so that `--watch` finds it."""
    is_accented = any("\u0300" <= mark <= "\u036f" for mark in typed)
    return (unicodedata.normalize("NFC", typed) if is_accented else typed).replace("\xa0", " ")


def _respell_watch_names(watches: object) -> None:
    for watch in watches if isinstance(watches, list) else []:
        if isinstance(watch, dict) and isinstance(name := watch.get("name"), str):
            watch["name"] = watch_name(name)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return read_toml(path.read_bytes())
    except (OSError, ValueError) as error:
        raise SettingsError(f"{FILE_NAME}: {error}") from error


def _apply_rule_files(folder: Path, sources: object) -> dict[str, str]:
    """Returns the file and the key behind each setting that a rule file gave."""
    origins: dict[str, str] = {}
    for index, source in enumerate(sources if isinstance(sources, list) else []):
        name = source.get("rule_file") if isinstance(source, dict) else None
        if name and isinstance(name, str) and source.get("type") == "site":
            try:
                file = RuleFile.read(folder / name.replace("\\", "/"), name)
            except OSError as error:
                place = f"{FILE_NAME}: sources[{index}].rule_file"
                raise SettingsError(f"{place}: cannot read {name}: {error.strerror}") from error
            origins |= {f"sources[{index}].{key}": file.place(key) for key in file.fill(source)}
    return origins


def _apply_word_files(folder: Path, table: dict[str, Any]) -> None:
    """Puts each file's lines before the settings' own, so that the settings win."""
    for files, key in (("dictionary_files", "dictionary"), ("stop_word_files", "stop_words")):
        names, written = table.get(files, []), table.get(key, [])
        if not (isinstance(names, list) and isinstance(written, list)):
            continue  # refused with the other mistakes of type
        lines: list[str] = []
        for name in (name for name in names if isinstance(name, str)):
            try:
                path = folder / Path(name.replace("\\", "/")).expanduser()
                lines += read_word_file(path, is_dictionary=key == "dictionary")
            except OSError as error:
                place = f"{FILE_NAME}: words.{files}"
                raise SettingsError(f"{place}: cannot read {name}: {error.strerror}") from error
            except (RuntimeError, ValueError) as error:
                raise SettingsError(f"{name}: {error}") from error
        table[key] = lines + written


def _table(values: dict[str, Any], name: str) -> dict[str, Any]:
    table = values.setdefault(name, {})
    if not isinstance(table, dict):
        raise SettingsError(f"{FILE_NAME}: {name}: write it as a table, under [{name}]")
    return table


def _override(values: dict[str, Any], environ: Mapping[str, str]) -> dict[str, str]:
    """Applies the variables to `values`, and returns the variable behind each key they set."""
    variables = {}
    for variable, value in environ.items():
        if not variable.startswith(ENV_PREFIX):
            continue
        table, _, key = variable.removeprefix(ENV_PREFIX).lower().partition("_")
        if table in _TABLES:
            _table(values, table)[key] = value
            variables[f"{table}.{key}"] = variable
        elif (table, key) == ("timezone", ""):
            values[table] = value
            variables[table] = variable
    return variables


def _resolve_files(folder: Path, service: str, secret: str, table: dict[str, Any]) -> None:
    for key in (f"{secret}_file", "ca_file"):
        if not (name := table.get(key)):
            continue
        try:
            path = folder / Path(str(name)).expanduser()
            table[key] = str(path)
            if key == "ca_file":
                ssl.create_default_context(cafile=path)
            elif secret not in table:
                table[secret] = path.read_text(encoding="utf-8-sig").rstrip("\r\n")
        except ssl.SSLError as error:
            raise SettingsError(f"{service}.{key}: {name} holds no PEM certificate") from error
        except UnicodeDecodeError:  # its text would quote a byte of the password
            raise SettingsError(f"{service}.{key}: {name} is not saved as UTF-8") from None
        except (OSError, RuntimeError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise SettingsError(f"{service}.{key}: cannot read {name}: {reason}") from error


def _decode_secret(_kind: type, value: object) -> Secret:
    return Secret(str(value))
