"""Experiments through Hydra: `python -m semparse.run +exp=geo880_lvp`."""

import sys
from contextlib import suppress
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import CompactHydraException
from hydra.types import RunMode
from omegaconf import DictConfig

from semparse.errors import SemparseError
from semparse.launch.config import CONF, resumed_settings, settings_of
from semparse.launch.startup import long_lived
from semparse.launch.sweeps import is_search


@hydra.main(config_path=str(CONF), config_name="config", version_base="1.3")
def main(config: DictConfig) -> float:
    """Run one job, and return its objective."""
    job = HydraConfig.get()
    try:
        return _job(config)
    except SemparseError as error:
        with suppress(OSError):
            Path(job.runtime.output_dir).rmdir()  # Hydra made it, and nothing came of it
        if job.mode == RunMode.MULTIRUN:  # an exit would take the other jobs with it
            raise CompactHydraException(f"error: {error}") from None
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        if job.mode == RunMode.MULTIRUN:
            raise
        folder = job.runtime.output_dir if Path(job.runtime.output_dir).exists() else config.resume
        print(f"\nInterrupted. To continue: python -m semparse.run resume={folder}", file=sys.stderr)
        sys.exit(130)


def _job(config: DictConfig) -> float:
    from semparse.experiment.folder import RunFolder

    job = HydraConfig.get()
    folder, sweep = Path(job.runtime.output_dir), None
    if config.resume:
        recorded = RunFolder.open(Path(config.resume)).record["config"]
        settings = resumed_settings(config, job.overrides.task, recorded)
    else:
        settings = settings_of(config)
    if job.mode == RunMode.MULTIRUN:
        sweep = "/".join(Path(job.sweep.dir).resolve().parts[-2:])
        settings.tuning |= is_search(job)
        settings.progress &= "BasicLauncher" in job.launcher._target_  # parallel bars would garble each other
    elif settings.resume and not any("hydra.run.dir=" in override for override in job.overrides.hydra):
        with suppress(OSError):
            folder.rmdir()
        folder = Path(settings.resume)
    settings.check()

    with long_lived():
        from semparse.experiment.printing import print_metrics
        from semparse.experiment.run import run

    metrics = run(settings, folder, sweep)
    metric, figure = settings.objective.split(".")
    if sweep:
        print(f"{folder}: {settings.objective} {metrics[metric][figure]:.1f}")
    else:
        print_metrics(metrics)
        print(f"Results are in {folder}")
    return float(metrics[metric][figure])


if __name__ == "__main__":
    main()
