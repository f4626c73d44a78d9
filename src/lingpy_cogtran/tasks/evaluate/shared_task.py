"""Take part in the SIGTYP 2022 shared task: answer its tests, and score submissions."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.evaluation.metrics import Scores, mean_scores, score_sigtyp
from lingpy_cogtran.evaluation.trials import Answer
from lingpy_cogtran.formats.tables import sigtyp
from lingpy_cogtran.methods.base import create_method
from lingpy_cogtran.options import Options
from lingpy_cogtran.output.folder import output_folder
from lingpy_cogtran.output.terminal import format_table

NO_SOUND = "Ø"


def submit(
    datasets: Sequence[sigtyp.TaskFiles], options: Options, output: Path
) -> tuple[dict[str, Scores], list[str]]:
    """Write a submission. Gives the scores of the datasets that have solutions, and notes for the user.

    Test rows give each other's answers away, so a method learns from the training table alone, and answers
    each row on its own. All tables are read first, so that a faulty one is reported at once.
    """
    tests = [sigtyp.read_test(tables.test) for tables in datasets]
    tasks = [
        (t, test, sigtyp.read_training(t.training, test), _read_solutions(t, test))
        for t, test in zip(datasets, tests, strict=True)
    ]
    inputs = [path for tables in datasets for path in (tables.training, tables.test, tables.solutions)]
    scores, notes = {}, []
    with output_folder(output, inputs, [tables.result for tables in datasets]) as folder:
        for tables, test, family, solutions in tasks:
            queries = [row.query for row in test.rows]
            method = create_method(options).fit(family, test.get_targets(family))
            predictions = method.predict(queries)
            # A row with no prediction gets a sign, as an empty cell would cost more.
            words = {r.id: p.sounds or (sigtyp.ASKED,) for r, p in zip(test.rows, predictions, strict=True)}
            sigtyp.write_answers(folder / tables.result, test, words)
            notes += [f"Warning on {tables.name}: {caveat}" for caveat in method.get_caveats()]
            if solutions:
                scores[tables.name] = _score(test, words, solutions)
            else:
                notes.append(f"{tables.name} is not scored, since it has no {tables.solutions.name}.")
    return scores, notes


def score_submission(tables: sigtyp.TaskFiles, submission: Path) -> Scores:
    test = sigtyp.read_test(tables.test)
    words = sigtyp.read_answers(submission / tables.result, test, submitted=True)
    return _score(test, words, sigtyp.read_answers(tables.solutions, test))


def format_scores(scores: Mapping[str, Scores]) -> str:
    mean = mean_scores(scores.values())
    rows = [*scores.items(), (f"Mean of {len(scores)}", mean)] if len(scores) > 1 else scores.items()
    return format_table(["Dataset", *mean], [[name, *(f"{s[m]:.4f}" for m in mean)] for name, s in rows])


def _read_solutions(tables: sigtyp.TaskFiles, test: sigtyp.Test) -> dict[str, Sounds]:
    return sigtyp.read_answers(tables.solutions, test) if tables.solutions.exists() else {}


def _score(test: sigtyp.Test, words: Mapping[str, Sounds], solutions: Mapping[str, Sounds]) -> Scores:
    """The official scorer counts an empty answer as wrong sounds, twice as many as the solution has."""
    answers = []
    for row in test.rows:
        solution = solutions[row.id]
        word = words[row.id] or (NO_SOUND,) * (2 * len(solution))
        answers.append(Answer(row.id, row.query.target, solution, (word,)))
    return score_sigtyp(answers)
