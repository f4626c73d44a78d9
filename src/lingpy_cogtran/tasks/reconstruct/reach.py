"""How far back each cognate set goes."""

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.selection import Selection


class Reach:
    """A set goes back to the last common ancestor of its words. A given proto-form is one of those words."""

    def __init__(self, selection: Selection, all_sets: bool) -> None:
        self.tree, self.node, self.all_sets = selection.tree, selection.node, all_sets
        self.words = {cognates.id: cognates.reflexes for cognates in selection.whole.sets}
        self.highest = {cogid: self.tree.find_reach(words) for cogid, words in self.words.items()}
        self.nodes = {cogid: self.tree.find_nodes(words) for cogid, words in self.words.items()}

    def counts(self, cogid: str, node: str | None = None) -> bool:
        """Whether the set's reconstruction is a form of the node, by default the one that is aimed at."""
        return self.all_sets or (node or self.node) in self.nodes[cogid]

    def count_witnesses(self, cogid: str, node: str | None = None) -> int:
        """The node's daughters that have a word in the set."""
        return len(self.words[cogid].keys() & self.tree.subtrees[node or self.node].leaves)

    def get_given(self, cogid: str, node: str) -> Sounds:
        word = self.words[cogid].get(node)
        return word.sounds if word else ()
