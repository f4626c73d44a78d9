"""Adapt the pretrained network to one family."""

import copy
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import torch
from tqdm import tqdm

from lingpy_cogtran.cognates import CognateSet, Query
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences
from lingpy_cogtran.methods.cogtran.evidence.examples import Example, encode
from lingpy_cogtran.methods.cogtran.evidence.site_table import SiteTable
from lingpy_cogtran.methods.cogtran.network.batches import Batch, iter_shuffled
from lingpy_cogtran.methods.cogtran.network.transformer import Network
from lingpy_cogtran.methods.cogtran.training.steps import BATCH_SIZE, EngineTrainer, draw_query
from lingpy_cogtran.options import Options

ROUND = 48  # steps whose examples are drawn together
TARGETS_PER_ROUND = 24
TARGET_SHARE = 0.85  # of the examples; the others ask for any language
FROM_ANCESTOR = 0.8  # the share of those others that show the proto-form alone, as `weigh_by_reflexes` does
RATE = 5e-3
FOR_REFLEXES = 0.5  # of the steps and the rate, where no target is an ancestor: reflexes are noisier
EMBEDDING_BOOST = 3
MIN_WORDS = 10


def _list_tasks(table: SiteTable) -> dict[str, list[CognateSet]]:
    """For each language, the sets where its word can be predicted from another."""
    tasks: dict[str, list[CognateSet]] = {}
    for cognates in table.sets:
        for language in cognates.reflexes if len(cognates.reflexes) > 1 else ():
            tasks.setdefault(language, []).append(cognates)
    return tasks


def plan(words: int, effort: str, share: float = 1.0) -> tuple[int, int]:
    """How many copies of the network to tune, and for how many steps, given the targets' known words."""
    if effort == "fast" or words < MIN_WORDS:
        return 0, 0
    steps = share * min(300, 0.8 * words**0.73)
    if effort == "normal":
        return 1, round(steps)
    longer = min(max(words / 1000, 1), 3)  # small families gain from more copies, but overfit with more steps
    return int(9 / longer), round(steps * longer)


def fine_tune(
    pretrained: Network,
    table: SiteTable,
    targets: Sequence[str],
    ancestor: str | None,
    get_correspondences: Callable[[str], Correspondences],
    options: Options,
) -> list[Network]:
    """Tuned copies of the network: none if the effort or the data does not warrant any."""
    tasks = _list_tasks(table)
    targets = sorted(set(targets).intersection(tasks))
    share = 1.0 if ancestor in targets else FOR_REFLEXES
    copies, steps = plan(sum(len(tasks[target]) for target in targets), options.effort, share)
    device = pretrained.features.weight.device

    def ask(cognates: CognateSet, language: str, rng: random.Random) -> Query:
        query = draw_query(cognates, language, rng, options.aligned)
        is_reflex = ancestor in targets and language not in targets and ancestor in cognates.reflexes
        if is_reflex and rng.random() < FROM_ANCESTOR:
            return replace(
                query, words={str(ancestor): cognates.reflexes[str(ancestor)].sounds}, aligned=False
            )
        return query

    def draw_round(count: int, rng: random.Random) -> Iterator[Batch]:
        """Some examples ask for the targets, the others for any language."""
        examples: list[Example] = []
        asked = round(TARGET_SHARE * count)
        for languages, size in ((targets, asked), (list(tasks), count - asked)):
            languages = rng.sample(languages, min(len(languages), TARGETS_PER_ROUND))
            drawn = Counter(rng.choices(languages, [len(tasks[language]) for language in languages], k=size))
            for language, n in drawn.items():
                sets = rng.sample(
                    tasks[language], n, counts=[-(-n // len(tasks[language]))] * len(tasks[language])
                )
                queries = [ask(cognates, language, rng) for cognates in sets]
                examples += encode(queries, get_correspondences(language))
        return (batch.to(device) for batch in iter_shuffled(examples, table.sound_table, BATCH_SIZE, rng))

    networks = []
    hidden = None if options.progress and steps else True
    with torch.enable_grad(), tqdm(total=copies * steps, desc="learning", leave=False, disable=hidden) as bar:
        for i in range(copies):
            network, rng = copy.deepcopy(pretrained), random.Random(f"{options.seed} {i}")
            network.add_languages(len(table.languages) + 1)
            trainer = EngineTrainer(network, steps, share * RATE, boost=EMBEDDING_BOOST)
            while trainer.step < steps:
                for _ in trainer.iter_losses(draw_round(BATCH_SIZE * min(ROUND, steps - trainer.step), rng)):
                    bar.update()
            networks.append(network)
    return networks
