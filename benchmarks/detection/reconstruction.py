"""What detected sets cost in reconstruction, against the experts' sets."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from lingpy_cogtran.cognates import CognateSet, Family, Word
from lingpy_cogtran.comparison.detection.coding import list_words
from lingpy_cogtran.comparison.detection.detector import detect
from lingpy_cogtran.dataset import Dataset, Place
from lingpy_cogtran.evaluation.trials import Trial, run_trial
from lingpy_cogtran.formats.load import read_dataset
from lingpy_cogtran.options import Options
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.selection import select

DATASETS = {  # with their proto-languages; none was pretrained on
    "wordlists/carvalhopurus.tsv": "ProtoPurus",
    "wordlists/hillburmish.tsv": "ProtoBurmish",
    "wordlists/wangbai.tsv": "ProtoBai",
    "wordlists/yanglalo.tsv": "ProtoLalo",
    "cldf/davletshinaztecan": "ProtoAztecan",
}


def compare(shared: Path) -> str:
    rows = []
    for name, proto in DATASETS.items():
        dataset = read_dataset(shared / name)
        family = select(dataset, proto).family
        known = [s.id for s in family.sets if proto in s.reflexes and len(s.reflexes) > 1]
        hidden = random.Random(0).sample(known, len(known) // 2)
        experts = Trial.by_hiding(family, [(cogid, proto) for cogid in hidden])
        trials = experts, _detect_again(experts, dataset, proto)
        outcomes = [run_trial(trial, Options(effort="fast")) for trial in trials]
        rows.append([Path(name).stem, *(fmean(answer.distance for answer in o.answers) for o in outcomes)])
    rows.append(["Mean", *(fmean(column) for column in list(zip(*rows, strict=True))[1:])])
    cells = [
        [name, f"{judged:.2f}", f"{found:.2f}", f"{found / judged - 1:+.0%}"] for name, judged, found in rows
    ]
    return format_table(["Data", "ED, experts' sets", "ED, detected sets", "Cost"], cells)


def _detect_again(trial: Trial, dataset: Dataset, proto: str) -> Trial:
    """Ask for each hidden proto-form in the detected set that has most of its reflexes.

    Detection sees all the daughters' words and the given proto-forms, and no hidden one.
    """
    given = {_get_place(word) for cognates in trial.family.sets for word in cognates.words}
    forms = [
        form for form in dataset.forms.values() if form.language in trial.family.languages and not form.loan
    ]
    words = list_words(forms, dataset.partial)
    detection = detect(word for word in words if word.language != proto or _get_place(word) in given)
    members, cogids = defaultdict(list), {}
    for word, label in zip(detection.words, map(str, detection.labels), strict=True):
        members[label].append(word)
        cogids[_get_place(word)] = label
    sets = {cogid: CognateSet(cogid, tuple(group)) for cogid, group in members.items()}
    experts = {cognates.id: cognates for cognates in trial.family.sets}
    questions = []
    for question in trial.questions:
        [(cogid, _)] = Counter(cogids[_get_place(word)] for word in experts[question.id].words).most_common(1)
        questions.append(replace(question, query=sets[cogid].query(proto)))
    return Trial(Family(tuple(sets.values()), ancestor=proto), trial.targets, questions)


def _get_place(word: Word) -> Place:
    return word.form_id, word.morpheme or 0
