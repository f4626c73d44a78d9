"""A family tree: attested languages at its leaves, and their ancestors at its nodes."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property


@dataclass(frozen=True)
class Tree:
    """A language with all that descends from it. Names are unique: the IDs, where the dataset has them.

    A node is a tree with children. It may have words in the dataset too: those are its given forms.
    """

    name: str
    children: tuple[Tree, ...] = ()
    support: float | None = None  # of an inferred node: the share of resampled data that gives it

    @classmethod
    def flat(cls, root: str, daughters: Iterable[str]) -> Tree:
        """The tree of a family whose subgroups are unknown."""
        return cls(root, tuple(cls(name) for name in daughters))

    def walk(self) -> Iterator[Tree]:
        """Every node and leaf, each before its children."""
        waiting = [self]
        while waiting:
            tree = waiting.pop()
            yield tree
            waiting += reversed(tree.children)

    @cached_property
    def leaves(self) -> list[str]:
        return [tree.name for tree in self.walk() if not tree.children]

    @cached_property
    def nodes(self) -> list[str]:
        """The root first, and each node before those below it."""
        return [tree.name for tree in self.walk() if tree.children]

    @cached_property
    def subtrees(self) -> dict[str, Tree]:
        """Every node and leaf by its name."""
        return {tree.name: tree for tree in self.walk()}

    @cached_property
    def parents(self) -> dict[str, str]:
        return {child.name: tree.name for tree in self.walk() for child in tree.children}

    @cached_property
    def lineages(self) -> dict[str, tuple[str, ...]]:
        """For every node and leaf, the names from the root down to itself."""
        lineages: dict[str, tuple[str, ...]] = {self.name: (self.name,)}
        for child, parent in self.parents.items():
            lineages[child] = (*lineages[parent], child)
        return lineages

    def find_reach(self, witnesses: Iterable[str]) -> str | None:
        """The highest node that a cognate set with words of these languages goes back to, if any.

        That is their last common ancestor, or an earlier one that has no other branch.
        """
        lineages = [self.lineages[name] for name in witnesses if name in self.lineages]
        if not lineages:
            return None
        shared = [names[0] for names in zip(*lineages, strict=False) if len(set(names)) == 1]
        while len(shared) > 1 and len(self.subtrees[shared[-2]].children) == 1:
            shared.pop()
        return shared[-1] if self.subtrees[shared[-1]].children else None

    def find_nodes(self, witnesses: Collection[str]) -> set[str]:
        """The nodes that had the word: those on the way from the set's reach down to its witnesses."""
        reach = self.find_reach(witnesses)
        if reach is None:
            return set()
        depth = len(self.lineages[reach]) - 1
        passed = {name for witness in witnesses for name in self.lineages.get(witness, ())[depth:]}
        return {name for name in passed if self.subtrees[name].children}

    def restrict(self, names: Collection[str]) -> Tree | None:
        """The tree of these languages. A node that is not among them stays only if it still branches."""
        children = tuple(kept for child in self.children if (kept := child.restrict(names)))
        if self.name in names or len(children) > 1:
            return replace(self, children=children)
        return children[0] if children else None
