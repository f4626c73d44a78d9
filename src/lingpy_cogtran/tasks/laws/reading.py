"""Read a laws.tsv: ours, or a linguist's own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.comparison.laws.phonology import Phonology
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.table import fold, parse_table
from lingpy_cogtran.formats.text import read_text
from lingpy_cogtran.phonology.laws import SoundLaw
from lingpy_cogtran.phonology.laws.terms import EDGE
from lingpy_cogtran.selection import Selection
from lingpy_cogtran.selection.names import list_some, match_language, name_languages

MAX_LAWS = 1_000  # that one daughter undergoes
SEPARATOR = ";"  # between the languages of a branch
_NUMBER = re.compile(r"(\d+(?:[.,]\d+)?)\.?")


@dataclass(frozen=True)
class _Row:
    line: int
    order: float | None
    law: SoundLaw


def read_laws(path: Path, selection: Selection) -> tuple[Phonology, list[str]]:
    """The laws of the chosen daughters, and warnings."""
    table = parse_table(read_text(path), path.name, lambda header: "law" in map(fold, header))
    if table is None:
        raise InputError(f"{path} has no column LAW: give it a header with BRANCH, ORDER and LAW.")
    columns = table.get_names("BRANCH", "LANGUAGE", "DOCULECT"), table.get("ORDER"), table.get("LAW")
    rows: dict[str, list[_Row]] = defaultdict(list)
    below: dict[str, set[str]] = {}
    for line, name, order, text, listed in zip(table.lines, *columns, table.get("LANGUAGES"), strict=True):
        try:
            branch, daughters = _find_branch(name, listed, selection)
            if below.setdefault(branch, daughters) != daughters:
                raise InputError(f"an earlier row lists other LANGUAGES for {branch}.")
            rows[branch].append(_Row(line, _read_order(order), SoundLaw.from_text(text)))
        except InputError as error:
            raise InputError(f"{path}, line {line} ({text or 'no law'}): {error}") from None
    # A branch with more daughters is older. Of two with the same, a daughter's own is the later.
    kept = [branch for branch in rows if below[branch]]
    ranked = sorted(kept, key=lambda branch: (-len(below[branch]), branch in selection.daughters))
    lineages = {d: [branch for branch in ranked if d in below[branch]] for d in selection.daughters}
    ordered = {branch: _sort(rows[branch], path) for branch in kept}
    phonology = Phonology({branch: [row.law for row in ordered[branch]] for branch in kept}, lineages)
    if not kept:
        raise InputError(f"{path} has no law for the chosen languages.")
    if any(len(phonology.get_laws(daughter)) > MAX_LAWS for daughter in lineages):
        raise InputError(f"{path} has more than {MAX_LAWS:,} laws for one language, which is the limit.")
    warnings = list(_iter_unknown_sounds([row for branch in kept for row in rows[branch]], selection, path))
    if unused := [branch for branch in rows if not below[branch]]:
        warnings.append(f"Laws left out, as no chosen language has undergone them: {list_some(unused, 10)}.")
    return phonology, warnings


def _find_branch(name: str, listed: str, selection: Selection) -> tuple[str, set[str]]:
    """The branch that a row names, and the chosen daughters below it."""
    dataset, tree, daughters = selection.dataset, selection.tree, set(selection.daughters)
    if not name and len(daughters) == 1:
        name = selection.daughters[0]
    if not name:
        raise InputError("the row has no BRANCH. Name the language or the node that underwent the law.")
    language = match_language(dataset, name)
    nodes = [node for node in tree.nodes if fold(node) == fold(name)]
    branch = language or (name if name in tree.nodes or not nodes else nodes[0])
    if branch in daughters:
        return branch, {branch}
    if listed:  # this goes before the tree, whose unnamed nodes may have got other numbers
        names = list(filter(None, map(str.strip, re.split(f"[{SEPARATOR},]", listed))))
        ids = {name: match_language(dataset, name) for name in names}
        if unknown := [name for name, id in ids.items() if not id]:
            raise InputError(f"there is no language {unknown[0]!r}, which LANGUAGES lists.")
        return branch, daughters.intersection(ids.values())
    if branch in tree.subtrees:
        older = branch in tree.lineages[selection.node][:-1]
        return branch, set() if older else daughters.intersection(tree.subtrees[branch].leaves)
    if language and not dataset.languages[language].proto:
        return branch, set()
    raise InputError(
        f"the branch {name!r} is no daughter and no node. Give --tree, list its daughters in a column "
        f"LANGUAGES, or choose from {name_languages(dataset, selection.daughters)}."
    )


def _read_order(cell: str) -> float | None:
    if number := _NUMBER.fullmatch(cell):
        return float(number[1].replace(",", "."))
    if cell:
        raise InputError(f"the ORDER {cell!r} is no number.")
    return None


def _sort(rows: list[_Row], path: Path) -> list[_Row]:
    """By their numbers, and otherwise as they stand in the file."""
    unnumbered = [row for row in rows if row.order is None]
    if 0 < len(unnumbered) < len(rows):
        raise InputError(
            f"{path}, line {unnumbered[0].line}: the law has no ORDER, though others of its branch have. "
            "Give it a number, such as 2.5 to stand between 2 and 3."
        )
    return sorted(rows, key=lambda row: row.order or 0)


def _iter_unknown_sounds(rows: list[_Row], selection: Selection, path: Path) -> Iterator[str]:
    """A law for a sound that no word has and no law makes does nothing, and is likely a slip."""
    known: set = {
        sound for cognates in selection.family.sets for word in cognates.words for sound in word.sounds
    }
    known |= {EDGE, BOUNDARY, *(member for row in rows for c in row.law.changes for member in c.result)}
    unknown = []
    for row in rows:
        terms = [*row.law.left, *row.law.right, *(term for c in row.law.changes for term in c.source)]
        members = dict.fromkeys(member for term in terms for member in term.members)
        unknown += [f"{m} (line {row.line})" for m in members if isinstance(m, str) and m not in known]
    if unknown:
        yield (
            f"{path.name} names sounds that no word has: {list_some(unknown, 10)}. Spell each as the dataset "
            "does, and join two sounds in a row by a dot, as in a.i."
        )
