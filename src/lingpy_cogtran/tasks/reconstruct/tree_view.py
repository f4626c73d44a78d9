"""What the report shows of the tree and its nodes. `tree_view.js` draws it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lingpy_cogtran.output.computed import ComputedForm
from lingpy_cogtran.output.report.content import Extension
from lingpy_cogtran.tasks.guess import spell
from lingpy_cogtran.tasks.reconstruct.reach import Reach


def describe_nodes(reach: Reach, forms: Sequence[ComputedForm]) -> Extension:
    tree, counts = reach.tree, Counter(form.language for form in forms)
    forms = forms if len(tree.nodes) > 1 else []
    places = {node: place for place, node in enumerate(tree.nodes)}
    data = {
        "aim": reach.node,
        "nodes": [
            {
                "id": name,
                "depth": len(tree.lineages[name]) - 1,
                "languages": [child.name for child in tree.subtrees[name].children if not child.children],
                "support": tree.subtrees[name].support,
                "forms": counts[name],
            }
            for name in tree.nodes
        ],
        "reaches": {cogid: node for cogid, node in reach.highest.items() if node},
        "shallow": [cogid for cogid in reach.highest if not reach.counts(cogid)],
        "forms": [_describe_form(form, places[form.language], reach) for form in forms],
    }
    sounds = {sound for form in forms for sound in form.prediction.sounds}
    return Extension("nodes", [Path(__file__).with_suffix(".js")], data, sounds)


def _describe_form(form: ComputedForm, place: int, reach: Reach) -> list[object]:
    probability = form.prediction.probability
    rounded = None if probability is None else round(probability, 2)
    given = spell(reach.get_given(form.cogid, form.language))
    return [place, form.cogid, spell(form.prediction.sounds), rounded, form.witnesses, given]
