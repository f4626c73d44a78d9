"""Write a dataset back in both formats that can be edited and read again."""

from pathlib import Path

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.garbage_collection import uncollected
from lingpy_cogtran.output.cldf import write_cldf
from lingpy_cogtran.output.computed import Results
from lingpy_cogtran.output.merge.rows import merge_rows
from lingpy_cogtran.output.wordlist import write_wordlist

WORDLIST, CLDF = "wordlist.tsv", "cldf"


@uncollected()
def export(folder: Path, dataset: Dataset, results: Results) -> None:
    rows = merge_rows(dataset, results)
    write_wordlist(folder / WORDLIST, dataset, results, rows)
    write_cldf(folder / CLDF, dataset, results, rows)
