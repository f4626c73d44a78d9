"""What a user asked for, and the languages that it leaves as ancestors and as daughters."""

from dataclasses import dataclass
from functools import cached_property

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.selection.names import match_language, name_languages


@dataclass(frozen=True)
class Request:
    dataset: Dataset
    usable: set[str]  # the languages that have words and are not excluded
    wanted: set[str]  # those of --languages; empty for all
    excluded: set[str]
    proto_name: str | None  # as it was typed
    one_proto: bool
    notes: list[str]

    @cached_property
    def proto(self) -> str | None:
        """The ID of the ancestor that was named, or its new name if the dataset lacks it."""
        if self.proto_name is None:
            return None
        proto = match_language(self.dataset, self.proto_name) or self.proto_name.strip()
        if not proto:
            raise InputError("The name of the proto-language is empty: give --proto a name.")
        if proto in self.excluded:
            raise InputError(f"{self.name([proto])} is the proto-language: take it out of --exclude.")
        return proto

    @cached_property
    def proto_is_new(self) -> bool:
        """Whether the dataset lacks the ancestor, or has it only from work on the same subgroup."""
        dataset = self.dataset
        if self.proto is None or self.proto not in dataset.languages:
            return self.proto is not None
        if not self.wanted:
            return False
        if dataset.settings.get("subgroup") == self.proto:
            return True
        forms = {form.id for form in dataset.forms.values() if form.language == self.proto}
        return bool(forms) and forms <= dataset.decided

    @cached_property
    def marked(self) -> list[str]:
        """The proto-languages that have words or, if there are none, those that have no words yet."""
        marked = sorted(id for id, language in self.dataset.languages.items() if language.proto)
        marked = [
            id for id in marked if id not in self.excluded and not (id == self.proto and self.proto_is_new)
        ]
        return [id for id in marked if id in self.usable] or marked

    @cached_property
    def ancestor(self) -> str | None:
        """The language of the dataset that was named as the ancestor, or that alone is marked as one."""
        if self.proto and not self.proto_is_new:
            return self.proto
        marked = [id for id in self.marked if id in self.wanted] or self.marked
        return marked[0] if len(marked) == 1 else None

    @cached_property
    def daughters(self) -> list[str]:
        """The languages to compare, where no tree says which they are."""
        candidates = (self.wanted or self.usable) - {self.ancestor}
        if self.wanted:
            return sorted(candidates)
        return sorted(candidates.difference(self.marked) or candidates)

    def name(self, ids: list[str], most: int = 20) -> str:
        return name_languages(self.dataset, ids, most)
