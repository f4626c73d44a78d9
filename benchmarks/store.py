"""One result file per job, valid only for the weights, options, data and code that made it."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import lingpy_cogtran
from benchmarks.suites import SUITES, Job, join_trials
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.evaluation.trials import Answer, Outcome, run_trial
from lingpy_cogtran.methods.cogtran.network.weights import SHIPPED
from lingpy_cogtran.options import Options

PACKAGE = Path(lingpy_cogtran.__file__).parent
DISPLAY = {"cli_util.py", "commands", "editor", "output", "reconstructor", "tasks"}


def list_code() -> list[Path]:
    """The files that a result may depend on: all but the layers that only show results."""
    files = (path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in DISPLAY)
    return [*sorted(files), Path(__file__).with_name("suites.py")]


@dataclass(frozen=True)
class Store:
    """The results of one method with one set of options and weights."""

    options: Options
    folder: Path
    code: str  # a checksum of the source
    together: tuple[str, ...] = ()  # the families that one model learns at once

    @classmethod
    def open(cls, results: Path, options: Options, together: tuple[str, ...] = ()) -> Store:
        weights = (
            [Path(options.pretrained or SHIPPED)] if options.pretrained or options.method == "cogtran" else []
        )
        key = _checksum(weights, repr((replace(options, pretrained=None, progress=False), together)))
        folder = results / f"{options.method}-{options.effort}-{key}"
        return cls(options, folder, _checksum(list_code()), together)

    def get_path(self, job: Job) -> Path:
        return self.folder / job.suite / f"{job.family}-{job.setting:g}-{job.fold}.json"

    def load(self, job: Job, any_code: bool = False) -> Outcome | None:
        if not (path := self.get_path(job)).exists():
            return None
        record = json.loads(path.read_bytes())
        if record["data"] != _checksum(job.files) or not (any_code or record["code"] == self.code):
            return None
        answers = [
            Answer(
                **answer | {"gold": tuple(answer["gold"]), "guesses": tuple(map(tuple, answer["guesses"]))}
            )
            for answer in record["answers"]
        ]
        return Outcome(answers, record["caveats"], record["seconds"])

    def group(self, jobs: Iterable[Job]) -> list[list[Job]]:
        """The jobs that one fit serves."""
        groups: dict[object, list[Job]] = {}
        for job in jobs:
            groups.setdefault((job.setting, job.fold) if self.together else job, []).append(job)
        return list(groups.values())

    def run(self, *jobs: Job) -> None:
        """Run the jobs with one fit, whose time they share, and keep each result whole or not at all."""
        trials = [SUITES[job.suite].get_trial(job) for job in jobs]
        outcome = run_trial(join_trials(trials), self.options)
        if self.open(self.folder.parent, self.options, self.together).folder != self.folder:
            raise InputError("The weights changed during the run: run again, with a copy as --pretrained.")
        answers = iter(outcome.answers)
        for job, trial in zip(jobs, trials, strict=True):
            own = Outcome(
                list(islice(answers, len(trial.questions))), outcome.caveats, outcome.seconds / len(jobs)
            )
            path = self.get_path(job)
            path.parent.mkdir(parents=True, exist_ok=True)
            record = {"data": _checksum(job.files), "code": self.code} | asdict(own)
            unfinished = path.with_suffix(f".{os.getpid()}.tmp")
            unfinished.write_text(json.dumps(record, ensure_ascii=False), encoding="utf-8")
            unfinished.replace(path)


def _checksum(paths: Iterable[Path], text: str = "") -> str:
    content = b"\0".join([text.encode(), *(path.read_bytes() for path in paths)])
    return hashlib.sha256(content).hexdigest()[:12]
