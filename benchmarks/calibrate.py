"""Fit the weights of `decoding/calibration.py` on development families, which no test benchmark has."""

import random
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from sklearn.linear_model import LogisticRegression

from benchmarks.development import give_forms, iter_ancestors, list_proto_forms
from benchmarks.suites import SUITES, list_jobs
from lingpy_cogtran.evaluation.trials import Question, Trial, iter_parallel, run_trial
from lingpy_cogtran.methods.cogtran.decoding import prediction
from lingpy_cogtran.methods.cogtran.decoding.calibration import describe
from lingpy_cogtran.options import Options

BENCHMARK_KIN = {"allenbai", "mannburmish"}  # development datasets of families that are tested
QUESTIONS = 150


def iter_trials(shared: Path) -> Iterator[tuple[Trial, str]]:
    """Reflexes, and proto-forms with none, few or many given; each with the effort to try it at."""
    for job in list_jobs("sigtyp-dev", shared / "benchmarks"):
        if job.family not in BENCHMARK_KIN:
            trial = SUITES[job.suite].get_trial(job)
            yield from ((trial, effort) for effort in ("fast", "normal")[: 1 + (job.setting == 0.5)])
    for _, family in iter_ancestors(shared):
        for given in (n for n in (0, 5, 20, 50, 200, 2000) if n + 30 < len(list_proto_forms(family))):
            trial = give_forms(family, given)
            yield from ((trial, effort) for effort in ("fast", "normal")[: 1 + (given > 20)])


def cut(question: Question, rng: random.Random) -> Question:
    """One question in five keeps a single witness."""
    words = list(question.query.words.items())
    kept = words if rng.random() > 0.2 else [rng.choice(words)]
    return replace(question, query=replace(question.query, words=dict(kept)))


def collect(trial: Trial, options: Options) -> list[tuple[tuple[float, ...], bool]]:
    """What calibration is told of each best guess, and whether the guess was right."""
    rng, seen = random.Random(0), {}
    usable = [question for question in trial.questions if question.query.words]
    questions = [cut(question, rng) for question in rng.sample(usable, min(QUESTIONS, len(usable)))]

    def record(ranked, *circumstances):
        seen[float(ranked[0])] = describe(float(ranked[0]), *circumstances)
        return ranked

    with patch.object(prediction, "calibrate", record):
        outcome = run_trial(replace(trial, questions=questions), options)
    return [(seen[answer.probability], answer.exact) for answer in outcome.answers]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="has benchmarks/ and cldf/")
    parser.add_argument("--pretrained")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    calls = [
        (trial, Options(effort=effort, pretrained=args.pretrained))
        for trial, effort in iter_trials(args.shared)
    ]
    features, right = zip(
        *(row for rows in iter_parallel(collect, calls, args.jobs) for row in rows), strict=True
    )
    weights = LogisticRegression(fit_intercept=False, max_iter=1000).fit(features, right).coef_[0]
    print(f"WEIGHTS = {tuple(weights.round(3).tolist())}  # from {len(right):,} guesses")


if __name__ == "__main__":
    main()
