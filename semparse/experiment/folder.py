"""A run's folder: what it holds, and how it is claimed, continued and read back."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semparse.errors import DataError, SettingsError
from semparse.experiment.outcomes import FoldResult
from semparse.experiment.settings import decisive, differing
from semparse.parser.saving import atomic

RECORD, PREDICTIONS = "run.json", "predictions.jsonl"
_METRICS, _REPORT = "metrics.json", "report.html"
_RESULT, _MODEL, _CHECKPOINTS = "result.json", "model", "checkpoints"
_MARK, _FORMAT = "semparse_run", 1


@dataclass(frozen=True)
class RunFolder:
    path: Path
    record: Mapping[str, Any]
    """The run's provenance, and the numbers of its `folds`."""

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        if not is_run(path):
            raise DataError(f"{path} is not a run's folder: it has no {RECORD} written by semparse")
        with _reading(path / RECORD) as record:
            return cls(path, record | {"folds": [int(fold) for fold in record["folds"]]})

    @property
    def is_finished(self) -> bool:
        return (self.path / _METRICS).exists()

    def metrics(self) -> dict[str, Any]:
        with _reading(self.path / _METRICS) as metrics:
            return dict(metrics)

    def model(self, fold: int) -> Path:
        return self._fold(fold) / _MODEL

    def checkpoints(self, fold: int) -> Path:
        return self._fold(fold) / _CHECKPOINTS

    def result(self, fold: int) -> FoldResult | None:
        """Return a fold's result, if it has finished."""
        if not (path := self._fold(fold) / _RESULT).exists():
            return None
        with _reading(path) as fields:
            return FoldResult.from_json(fields)

    def finish_fold(self, result: FoldResult) -> None:
        atomic.write_text(self._fold(result.number) / _RESULT, json.dumps(result, default=vars))
        shutil.rmtree(self.checkpoints(result.number), ignore_errors=True)

    def finish(self, metrics: Mapping[str, Any], lines: Iterable[Mapping[str, Any]], report: str) -> None:
        """The metrics come last, since they mark the run as finished."""
        predictions = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
        atomic.write_text(self.path / PREDICTIONS, predictions)
        atomic.write_text(self.path / _REPORT, report)
        atomic.write_text(self.path / _METRICS, json.dumps(metrics, indent=2) + "\n")

    @contextmanager
    def claim(self, resumed: "RunFolder | None", reuse: bool) -> Iterator[None]:
        """Make the folder this run's. It replaces an earlier run, and never anything else.

        With `reuse`, an earlier run of the same settings, data and code is continued instead.
        """
        from filelock import FileLock

        if resumed and (changed := self._differences(resumed)):
            raise SettingsError(
                f"cannot resume {resumed.path}: these have changed: {', '.join(changed)}. "
                "With resume= alone, the run's own settings are used"
            )
        self.path.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path / ".semparse.lock"):  # a search may draw one trial twice at once
            earlier = RunFolder.open(self.path) if is_run(self.path) else None
            self._check_overwrites(earlier)
            if reuse and earlier and not resumed and self._repeats(earlier):
                resumed = earlier
            in_place = resumed is not None and resumed.path.resolve() == self.path.resolve()
            if earlier and not in_place:
                earlier._clear()
            if not self.is_finished:
                self._write_record(resumed)
            if resumed and not in_place:
                self._copy_folds(resumed)
            yield

    def _differences(self, other: "RunFolder") -> list[str]:
        """Name whatever keeps this run from continuing the other. It may move to another device."""
        keys = differing(decisive(self.record["config"]), decisive(other.record["config"]))
        if not keys and self.record["data_sha256"] != other.record["data_sha256"]:
            return ["the contents of the data files"]
        return [key for key in keys if key != "device"]

    def _check_overwrites(self, earlier: "RunFolder | None") -> None:
        known = earlier._files() if earlier else []
        if foreign := [str(path) for path in self._files() if path.exists() and path not in known]:
            raise SettingsError(
                f"the run would overwrite {', '.join(foreign)}, which no run wrote; "
                "choose another hydra.run.dir"
            )

    def _repeats(self, earlier: "RunFolder") -> bool:
        return earlier.record["code"] == self.record["code"] and not self._differences(earlier)

    def _write_record(self, resumed: "RunFolder | None") -> None:
        record = {_MARK: _FORMAT, **self.record}
        if resumed:  # part of the results is that run's work
            start = {key: resumed.record[key] for key in ("started", "commit", "modified", "code")}
            record["continues"] = [*resumed.record.get("continues", []), start]
        atomic.write_text(self.path / RECORD, json.dumps(record, indent=2, ensure_ascii=False) + "\n")

    def _fold(self, fold: int) -> Path:
        return self.path / f"fold-{fold}" if len(self.record["folds"]) > 1 else self.path

    def _fold_files(self) -> list[Path]:
        names = (_CHECKPOINTS, _MODEL, _RESULT)  # the result comes last, since it marks a fold as finished
        return [self._fold(fold) / name for fold in self.record["folds"] for name in names]

    def _files(self) -> list[Path]:
        return [self.path / name for name in (_METRICS, PREDICTIONS, _REPORT, RECORD)] + self._fold_files()

    def _copy_folds(self, source: "RunFolder") -> None:
        for old, new in zip(source._fold_files(), self._fold_files(), strict=True):
            if old.exists():
                new.parent.mkdir(exist_ok=True)
                (shutil.copytree if old.is_dir() else shutil.copyfile)(old, new)

    def _clear(self) -> None:
        """Remove the results, but not what a user has put beside them, and not the record."""
        from semparse.parser.saving import storage  # it imports torch, which reading a run does not need

        for name in (_METRICS, PREDICTIONS, _REPORT):
            (self.path / name).unlink(missing_ok=True)
        for fold in self.record["folds"]:
            (self._fold(fold) / _RESULT).unlink(missing_ok=True)
            shutil.rmtree(self.checkpoints(fold), ignore_errors=True)
            storage.remove(self.model(fold))
            for folder in (self.model(fold), self._fold(fold)):
                with suppress(OSError):
                    folder.rmdir()


def is_run(path: Path) -> bool:
    return (path / RECORD).is_file() and _MARK.encode() in (path / RECORD).read_bytes()[:100]


@contextmanager
def _reading(path: Path) -> Iterator[Any]:
    try:
        yield json.loads(path.read_bytes())
    except (ValueError, KeyError, TypeError) as error:
        raise DataError(f"{path} is damaged: {error}") from None
