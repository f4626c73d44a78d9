"""The `cogtran` method: to fit is to align and count, and then, as the effort allows, to fine-tune."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial, reduce
from itertools import batched, chain, count, takewhile
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from lingpy_cogtran.cognates import GAP, Family, Query, without_gaps
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.learning.cores import Cores, take_cores
from lingpy_cogtran.learning.fingerprints import describe_overlaps
from lingpy_cogtran.learning.model_files import under_prefix, with_prefix
from lingpy_cogtran.learning.trainer import CPU, get_device
from lingpy_cogtran.methods.base import Method
from lingpy_cogtran.methods.cogtran.decoding.patterns import Patterns
from lingpy_cogtran.methods.cogtran.decoding.prediction import build_prediction, read_sites
from lingpy_cogtran.methods.cogtran.decoding.ranking import Ranking, rank
from lingpy_cogtran.methods.cogtran.decoding.regularity import weigh_by_laws
from lingpy_cogtran.methods.cogtran.decoding.reranking import weigh_by_reflexes
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences
from lingpy_cogtran.methods.cogtran.evidence.examples import Example, encode
from lingpy_cogtran.methods.cogtran.evidence.site_table import Alignments, SiteTable
from lingpy_cogtran.methods.cogtran.evidence.witnesses import choose_witnesses
from lingpy_cogtran.methods.cogtran.network.batches import iter_buckets, pad
from lingpy_cogtran.methods.cogtran.network.transformer import Network
from lingpy_cogtran.methods.cogtran.network.weights import SHIPPED, build_network, read_checkpoint
from lingpy_cogtran.methods.cogtran.training.finetuning import fine_tune
from lingpy_cogtran.options import Options
from lingpy_cogtran.phonology.sound_table import SoundTable
from lingpy_cogtran.predictions import Prediction, Site

CHUNK = 512  # queries encoded at once
GPU_BATCH = 256
CPU_CELLS = 800  # in a batch; a CPU is fastest on what fits its cache
# The pretrained network's weight beside tuned ones, which overfit small families.
UNTUNED_FOR_ANCESTOR, UNTUNED_FOR_REFLEX = 0.3, 0.5
FEW_FORMS = 300  # given proto-forms, with which tuning has earned half of its trust
CACHED_CELLS = 20_000_000  # bounds the memory that the targets' tables take

type Voters = list[tuple[Network, float]]  # each network with its share of the answer


class CognateTransformer(Method):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.device = get_device(options.device)
        self.pretrained = read_checkpoint(options.pretrained or SHIPPED)
        self.pretrained.network.to(self.device)
        self.alignments = Alignments(SoundTable())  # kept from one fit to the next

    def fit(self, family: Family, targets: Sequence[str] | None = None) -> Self:
        self.family, self.targets = family, list(family.languages if targets is None else targets)
        table = self.table = SiteTable(family.sets, self.alignments, self.options.aligned)
        cache = lru_cache(max(2, min(64, CACHED_CELLS // (1 + table.grid.size))))
        self._get_correspondences = cache(lambda target: Correspondences(table, target))
        self.__dict__.pop("tuned", None)
        return self

    @cached_property
    def tuned(self) -> list[Network]:
        """Trained when first needed, since the words that the family has are predicted without them."""
        network, ancestor = self.pretrained.network, self.family.ancestor
        return fine_tune(network, self.table, self.targets, ancestor, self._get_correspondences, self.options)

    def prepare(self) -> None:
        _ = self.tuned

    def get_state(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        tensors = with_prefix("network", self.pretrained.network.state_dict())
        for i, network in enumerate(self.tuned):
            tensors |= with_prefix(f"tuned.{i}", network.state_dict())
        return self.pretrained.header, tensors

    def set_state(self, header: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        copies = takewhile(bool, (under_prefix(f"tuned.{i}", tensors) for i in count()))
        self.tuned = [build_network(header, weights).to(self.device) for weights in copies]

    def get_caveats(self) -> list[str]:
        return describe_overlaps(self.family, self.pretrained.corpus)

    def predict(self, queries: Sequence[Query], top: int = 5, explain: bool = False) -> list[Prediction]:
        if top < 1:
            raise InputError(f"top is {top}: ask for one candidate or more.")
        groups: dict[tuple[str, bool, bool], list[int]] = {}
        for i, query in enumerate(queries):
            _check(query)
            own = self.table.find_set(query.cogid)
            members = self.table.sets[own].members if own < len(self.table.sets) else ()
            seen = any(word.language == query.target for word in members)
            # What is learned from the family knows the answer to its words, and nothing of a new language.
            learned = not seen and query.target in self.table.language_index
            tuned = learned and bool(self.tuned)  # tuning starts here, while all the cores are free
            groups.setdefault((query.target, learned, tuned), []).append(i)

        predictions: dict[int, Prediction] = {}
        device = self.device if self.options.device or len(queries) > 1 else CPU  # faster for one word
        with _progress(len(queries), self.options.progress) as advance, take_cores(device) as cores:
            for (target, learned, tuned), group in sorted(groups.items()):
                known = self._get_correspondences(target)
                patterns = Patterns(known) if explain else None
                for start in range(0, len(group), CHUNK):
                    chunk = group[start : start + CHUNK]
                    rankings = self._rank([queries[i] for i in chunk], known, top, learned, tuned, cores)
                    for k, ranking in rankings.items():
                        predictions[chunk[k]] = build_prediction(ranking, known, top, tuned, patterns)
                    advance(len(chunk))
        return [predictions[i] for i in range(len(queries))]

    def explain_sites(self, queries: Sequence[Query]) -> list[tuple[Site, ...]]:
        """Where the target has no word, there is nothing to rank whole words by, and that step is saved."""
        if not queries or queries[0].target in self.table.language_index:
            return super().explain_sites(queries)
        known, sites = self._get_correspondences(queries[0].target), []
        with _progress(len(queries), self.options.progress) as advance, take_cores(self.device) as cores:
            for chunk in batched(queries, CHUNK, strict=False):
                examples = encode(chunk, known)
                slots = dict(self._iter_slots(examples, [(self.pretrained.network, 1.0)], cores))
                for k, query in enumerate(chunk):
                    names = known.sound_table.decode(examples[k].candidates)
                    sites.append(read_sites(query, names, slots[k]))
                advance(len(chunk))
        return sites

    def _rank(
        self, queries: list[Query], known: Correspondences, top: int, learned: bool, tuned: bool, cores: Cores
    ) -> dict[int, Ranking]:
        witnesses = choose_witnesses(queries, known)
        examples, rankings = encode(queries, known, witnesses), {}
        is_ancestor = known.target == self.family.ancestor
        # Tuned on few forms, a network is as doubtful as on reflexes, and has not learned the sound laws.
        doubt = FEW_FORMS / (FEW_FORMS + known.size) if tuned and is_ancestor else 1.0
        untuned = UNTUNED_FOR_ANCESTOR + doubt * (UNTUNED_FOR_REFLEX - UNTUNED_FOR_ANCESTOR)
        voters = [(self.pretrained.network, untuned if tuned else 1.0)]
        voters += self._share_out(1 - untuned) if tuned else []
        for k, slots in self._iter_slots(examples, voters, cores):
            names = known.sound_table.decode(examples[k].candidates)
            rankings[k] = rank(queries[k], witnesses[k], names, slots, known, top, tuned)
            if learned and is_ancestor:
                weigh_by_laws(rankings[k], examples[k], known, doubt)
        if tuned and is_ancestor:
            iter_slots = partial(self._iter_slots, voters=self._share_out(1), cores=cores)
            weigh_by_reflexes(list(rankings.values()), known, self._get_correspondences, iter_slots)
        return rankings

    def _share_out(self, share: float) -> Voters:
        return [(network, share / len(self.tuned)) for network in self.tuned]

    def _iter_slots(
        self, examples: list[Example], voters: Voters, cores: Cores
    ) -> Iterator[tuple[int, np.ndarray]]:
        if cores.device != self.device:
            voters = [(_copy_to_cpu(network), share) for network, share in voters]

        @torch.inference_mode()
        def run(bucket: list[int]) -> list[tuple[int, np.ndarray]]:
            batch = pad([examples[i] for i in bucket], self.table.sound_table).to(cores.device)
            votes = [share * network(batch)[-1] for network, share in voters]
            slots = reduce(torch.add, votes).log_softmax(-1)
            return [
                (i, np.ascontiguousarray(rows[:used, : len(examples[i].candidates)]))
                for i, rows, used in zip(bucket, slots.cpu().numpy(), batch.slot_counts, strict=True)
            ]

        size = _count_cpu_batch(examples) if cores.device.type == "cpu" else GPU_BATCH
        return chain.from_iterable(cores.map(run, list(iter_buckets(examples, size))))


@lru_cache(16)
def _copy_to_cpu(network: Network) -> Network:
    return copy.deepcopy(network).cpu()


def _count_cpu_batch(examples: list[Example]) -> int:
    cells = sum(example.cells.size + example.cells.shape[1] for example in examples)  # with the target's row
    return math.ceil(CPU_CELLS * (1 + len(examples)) / (1 + cells))


@contextmanager
def _progress(total: int, shown: bool) -> Iterator[Callable[[int], object]]:
    """A function that advances the bar. Even a hidden bar would slow a single prediction."""
    if not shown or total == 1:
        yield lambda done: None
        return
    with tqdm(total=total, desc="predicting", leave=False, delay=1, disable=None) as bar:
        yield bar.update


def _check(query: Query) -> None:
    words = [word for language, word in query.words.items() if language != query.target]
    if not words or not all(map(without_gaps, words) if query.aligned else words):
        raise InputError(
            f"Nothing to predict {query.target} from: give other languages' words, none of them empty."
        )
    if query.aligned and len(set(map(len, words))) > 1:
        raise InputError(
            "The rows of the alignment differ in length: fill them with gaps, or do not ask for aligned."
        )
    if not query.aligned and GAP in chain.from_iterable(words):
        raise InputError("The words have gaps: remove them, or ask for aligned.")
