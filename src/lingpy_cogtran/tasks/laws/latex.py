"""The laws and the correspondences as LaTeX documents, for XeLaTeX or LuaLaTeX."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from lingpy_cogtran.comparison.laws.evidence import Evidence
from lingpy_cogtran.comparison.laws.phonology import LawId, Phonology
from lingpy_cogtran.output.report.correspondence_table import CorrespondenceTable
from lingpy_cogtran.tasks.job import Job
from lingpy_cogtran.tasks.laws.tables import Attested, choose_examples, cite, list_correspondences, name_law

LAWS, CORRESPONDENCES = "laws.tex", "correspondences.tex"
EXAMPLES = 2
COLUMNS = 6  # daughters in one table
RARE = 0.1  # a reflex with a smaller share of its cell is left out

_PREAMBLE = r"""% Compile with xelatex or lualatex.
% For a paper, copy the tables, and load array, booktabs and longtable.
\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,fontspec,longtable}
\IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%
  \IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{\setmainfont{Times New Roman}}}
\begin{document}
\small
"""
# Brackets and stars are wrapped, as the \\ before a row would take them for its options.
_ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {sign: f"{{{sign}}}" for sign in "[]*"}
_ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_ESCAPES |= {"∅": r"$\emptyset$", "₀": r"\textsubscript{0}"}


def escape(text: object) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", str(text)).translate(str.maketrans(_ESCAPES))


def _format_table(
    caption: str, widths: Sequence[float], header: Sequence[str], rows: Iterable[Sequence]
) -> str:
    """`widths` are shares of the line."""
    column = r">{\raggedright\arraybackslash}p{\dimexpr %.3f\linewidth-2\tabcolsep}"
    heading, *body = (" & ".join(map(escape, row)) + r" \\" for row in (header, *rows))
    lines = [
        rf"\begin{{longtable}}{{{''.join(column % width for width in widths)}}}",
        rf"\caption{{{escape(caption)}}} \\",
        rf"\toprule {heading} \midrule \endfirsthead",
        rf"\toprule {heading} \midrule \endhead",
        *body,
        r"\bottomrule",
        r"\end{longtable}",
    ]
    return "\n".join(lines)


def _write(path: Path, parts: Sequence[str]) -> None:
    path.write_text(_PREAMBLE + "\n\n".join(parts) + "\n\\end{document}\n", encoding="utf-8", newline="\n")


def write_laws(
    folder: Path, job: Job, phonology: Phonology, evidence: Mapping[LawId, Evidence], attested: Attested
) -> None:
    header, widths = (
        ["No.", "Law", "Words", "Exc.", "Before", "Examples"],
        [0.06, 0.3, 0.09, 0.07, 0.16, 0.32],
    )
    parts = []
    for branch, laws in phonology.branches.items():
        rows = []
        for order, law in enumerate(laws, 1):
            its = evidence[branch, order]
            later = ", ".join(name_law(id, branch) for id in its.precedes)
            examples = "; ".join(
                cite(word, branch, job) for word in choose_examples(its.support, attested, EXAMPLES)
            )
            rows.append([order, law, len(its.support), len(its.exceptions), later, examples])
        caption = f"Sound laws of {job.name_language(branch)}"
        if branch not in phonology.lineages:
            caption += f" ({', '.join(map(job.name_language, phonology.daughters[branch]))})"
        parts += [_format_table(caption, widths, header, rows)] if rows else []
    _write(folder / LAWS, parts or ["No sound law was found."])


def write_correspondences(
    folder: Path, job: Job, table: CorrespondenceTable, daughters: Sequence[str]
) -> None:
    counted = "given + computed proto-forms" if table.computed else "sets"
    caption = (
        f"Reflexes of the sounds of {job.name_language(table.source)}, with the numbers of {counted}. "
        f"Those in under {RARE:.0%} of the sets are left out."
    )
    parts = []
    for start in range(0, len(daughters), COLUMNS):
        some = daughters[start : start + COLUMNS]
        header, widths = ["", *map(job.name_language, some)], [0.07, *[0.93 / COLUMNS] * len(some)]
        parts.append(_format_table(caption, widths, header, list_correspondences(table, some, RARE)))
    _write(folder / CORRESPONDENCES, parts)
