"""Run a public benchmark, and print its tables beside the published scores."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from benchmarks import analyses, page
from benchmarks.store import Store
from benchmarks.suites import SUITES, Job, list_jobs
from benchmarks.tables import Results, format_results
from lingpy_cogtran.cli_util import add_epochs, command
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.evaluation.trials import iter_parallel
from lingpy_cogtran.options import EFFORTS, METHODS, Options

ROOT = Path(__file__).resolve().parents[1]
DATA, RESULTS = ROOT.parent / "shared" / "benchmarks", ROOT / "benchmarks" / "results"
ANALYSES = {"calibration": analyses.report_calibration, "exchanges": analyses.report_exchanges}


def get_parser() -> ArgumentParser:
    parser = ArgumentParser("python -m benchmarks", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name in SUITES:
        run = commands.add_parser(name, help="run this benchmark, or resume it")
        run.add_argument(
            "--jobs", type=int, default=1, help="fits at a time, one thread each; -1 for all cores"
        )
        run.add_argument("--stored", action="store_true", help="run nothing: show the results that are there")
        run.set_defaults(suite=name)
        _add_shared(run)
    for name in ANALYSES:
        analysis = commands.add_parser(name, help=f"show the {name} of a benchmark's stored results")
        analysis.add_argument("suite", choices=list(SUITES))
        analysis.add_argument("--plot", metavar="FILE", type=Path, help="draw it as .svg, .png or .pdf")
        analysis.set_defaults(stored=True)
        _add_shared(analysis)
    return parser


def _add_shared(parser: ArgumentParser) -> None:
    add, defaults = parser.add_argument, Options()
    add("--data", type=Path, default=DATA, help="the benchmarks' folder")
    add("--results", type=Path, default=RESULTS, help="where results are kept")
    add("--method", nargs="+", choices=list(METHODS), default=[defaults.method])
    add("--effort", nargs="+", choices=EFFORTS, default=[defaults.effort])
    add("--pretrained", metavar="FILE", help="weights to use in place of the shipped ones")
    add("--seed", type=int, default=defaults.seed)
    add("--device")
    add_epochs(parser)
    add("--together", action="store_true", help="fit one model on all the families, as the paper does")
    add("--proportions", "--given", dest="settings", metavar="N", nargs="+", type=float, default=[],
        help="test proportions; for the curve, numbers of proto-forms")  # fmt: skip
    add("--families", nargs="+", default=[])
    add("--folds", nargs="+", type=int, default=[])
    add("--any-code", action="store_true", help="accept results from before the source changed")
    add("--write", metavar="PAGE", nargs="?", type=Path, const=ROOT / "docs" / "benchmark-tables.md",
        help="put the tables between their markers in this page of the docs")  # fmt: skip


def get_stores(args: Namespace, jobs: list[Job]) -> dict[str, Store]:
    """A store for each method and effort, by the name that tables give it."""
    stores, together = {}, tuple(sorted({job.family for job in jobs if args.together}))
    for method in args.method:
        has_effort = method == Options().method
        for effort in args.effort if has_effort else [Options().effort]:
            options = Options(method, effort, args.seed, args.device, args.pretrained, epochs=args.epochs)
            stores[f"{method} {effort}" if has_effort else method] = Store.open(
                args.results, options, together
            )
    return stores


def run_missing(stores: dict[str, Store], jobs: list[Job], args: Namespace) -> None:
    missing = [
        (store, *group)
        for store in stores.values()
        for group in store.group(jobs)
        if not all(store.load(job, args.any_code) for job in group)
    ]
    missing.sort(key=lambda call: (-EFFORTS.index(call[0].options.effort), -call[1].cost))
    finished = iter_parallel(Store.run, missing, args.jobs, ordered=False)
    for _ in tqdm(finished, args.suite, len(missing), unit="fit", disable=not missing):
        pass


def load_results(stores: dict[str, Store], jobs: list[Job], any_code: bool) -> Results:
    results = {}
    for name, store in stores.items():
        results[name] = {job: outcome for job in jobs if (outcome := store.load(job, any_code))}
        if not results[name]:
            raise InputError(
                f"{store.folder} has no result for this data and code: run the benchmark, or add --any-code."
            )
    return results


@command
def run(args: Namespace) -> None:
    marker = " ".join(dict.fromkeys([args.command, args.suite, args.method[0]]))
    if args.write:
        page.split_page(args.write, marker)  # refuse before the long run
    jobs = list_jobs(args.suite, args.data, args.settings, args.families, args.folds)
    stores = get_stores(args, jobs)
    if not args.stored:
        run_missing(stores, jobs, args)
    results = load_results(stores, jobs, args.any_code)
    if args.command in ANALYSES:
        text = ANALYSES[args.command](results, args.plot)
    else:
        text = format_results(args.suite, results, args.data)
    print(text)
    outcomes = [outcome for found in results.values() for outcome in found.values()]
    for caveat in dict.fromkeys(caveat for outcome in outcomes for caveat in outcome.caveats):
        print(f"Note: {caveat}", file=sys.stderr)
    if args.write:
        page.write_table(args.write, marker, text)


if __name__ == "__main__":
    sys.exit(run(get_parser().parse_args()))
