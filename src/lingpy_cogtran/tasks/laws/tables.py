"""The tables of `cogtran.laws`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from lingpy_cogtran.cognates import GAP
from lingpy_cogtran.comparison.laws.evidence import Evidence, Witness
from lingpy_cogtran.comparison.laws.phonology import LawId, Phonology
from lingpy_cogtran.output.report.correspondence_table import CorrespondenceTable
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.phonology.laws.features import get_chart_place
from lingpy_cogtran.phonology.laws.terms import NOTHING
from lingpy_cogtran.tasks.guess import spell
from lingpy_cogtran.tasks.job import Job
from lingpy_cogtran.tasks.laws.derivations import EXACT, Derivation
from lingpy_cogtran.tasks.laws.reading import SEPARATOR

LAWS, DERIVATIONS, CORRESPONDENCES = "laws.tsv", "derivations.tsv", "correspondences.tsv"
EXAMPLES, COUNTEREXAMPLES = 3, 10

Attested = Mapping[Witness, Derivation]


def name_law(id: LawId, seen_from: str = "") -> str:
    """`Hawaiian 2`, or `2` where the branch is known."""
    branch, order = id
    return str(order) if branch == seen_from else f"{branch} {order}"


def choose_examples(witnesses: Iterable[Witness], attested: Attested, most: int) -> list[Derivation]:
    """From different sets; words that are derived exactly and in few steps go first."""
    chosen: dict[str, Derivation] = {}
    for word in sorted((attested[w] for w in witnesses), key=lambda d: (d.match != EXACT, len(d.steps))):
        chosen.setdefault(word.cogid, word)
    return list(chosen.values())[:most]


def cite(word: Derivation, branch: str, job: Job, expected: bool = False) -> str:
    """`*tapu > kapu ‘sacred’`. On a subgroup's branch, the language is named."""
    language = "" if word.language == branch else f"{job.name_language(word.language)} "
    concept = job.dataset.concepts.get(key := job.sets[word.cogid].reflexes[word.language].concept) or key
    text = f"*{''.join(word.proto)} > {language}{''.join(word.attested)}" + f" ‘{concept}’" * bool(concept)
    return text + f", not {''.join(word.derived)}" * expected


def write_laws(
    folder: Path, job: Job, phonology: Phonology, evidence: Mapping[LawId, Evidence], attested: Attested
) -> None:
    rows = []
    for id, law in phonology.laws.items():
        (branch, order), its = id, evidence[id]
        examples = choose_examples(its.support, attested, EXAMPLES)
        exceptions = choose_examples(its.exceptions, attested, COUNTEREXAMPLES)
        precedes = [
            f"{name_law(later, branch)} ({why.relation}: {cite(attested[why.witness], branch, job)})"
            for later, why in its.precedes.items()
        ]
        rows.append(
            [
                branch,
                order,
                law,
                len(its.support),
                len(its.exceptions),
                "; ".join(cite(word, branch, job) for word in examples),
                "; ".join(cite(word, branch, job, expected=True) for word in exceptions),
                "fixed" if its.precedes or its.follows else "free",
                "; ".join(precedes),
                "; ".join(name_law(earlier, branch) for earlier in its.follows),
                "" if branch in phonology.lineages else f"{SEPARATOR} ".join(phonology.daughters[branch]),
            ]
        )
    header = (
        "BRANCH ORDER LAW SUPPORT EXCEPTIONS EXAMPLES COUNTEREXAMPLES ORDERING PRECEDES FOLLOWS LANGUAGES"
    )
    write_tsv(folder / LAWS, header.split(), rows)


def write_derivations(
    folder: Path, job: Job, phonology: Phonology, derivations: Iterable[Derivation], computed: Collection[str]
) -> None:
    texts = {id: str(law) for id, law in phonology.laws.items()}
    concepts = {cogid: job.name_concept(cognates) for cogid, cognates in job.sets.items()}
    rows = (
        [
            word.cogid,
            word.language,
            spell(word.proto),
            spell(word.derived),
            spell(word.attested),
            "; ".join(
                f"{spell(form)} ({name_law(id, word.language)}: {texts[id]})" for id, form in word.steps
            ),
            word.match,
            concepts[word.cogid],
            "computed" if word.cogid in computed else "given",
        ]
        for word in derivations
    )
    header = "COGID LANGUAGE PROTO DERIVED ATTESTED STEPS MATCH CONCEPT PROTO_IS"
    write_tsv(folder / DERIVATIONS, header.split(), rows)


def list_correspondences(
    table: CorrespondenceTable, daughters: Sequence[str], least: float = 0
) -> list[list[str]]:
    """A row for each proto-sound, with cells such as `k (26), ʔ (1)`, or `k (26+310)` with computed forms.

    A reflex with less than the share `least` of its cell is left out, unless it is the first.
    """

    def describe(reflexes: Mapping[str, list[str]]) -> str:
        total = sum(map(len, reflexes.values()))
        parts: list[str] = []
        for reflex, cogids in sorted(reflexes.items(), key=lambda item: (-len(item[1]), item[0])):
            if not parts or len(cogids) >= least * total:
                computed = len(table.computed.intersection(cogids))
                counts = f"{len(cogids) - computed}" + f"+{computed}" * bool(table.computed)
                parts.append(f"{NOTHING if reflex == GAP else reflex} ({counts})")
        return ", ".join(parts)

    return [
        [f"*{sound}", *(describe(table.sets[sound].get(daughter, {})) for daughter in daughters)]
        for sound in sorted(table.sets, key=get_chart_place)
    ]


def write_correspondences(folder: Path, table: CorrespondenceTable, daughters: Sequence[str]) -> None:
    write_tsv(folder / CORRESPONDENCES, [table.source, *daughters], list_correspondences(table, daughters))
