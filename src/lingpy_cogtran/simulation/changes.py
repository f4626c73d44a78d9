"""Draw sound laws at random from the kinds that languages are known to undergo."""

import random
from collections.abc import Collection
from dataclasses import replace

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.phonology.laws import SoundLaw
from lingpy_cogtran.phonology.laws.features import CONSONANT, TONE, VOWEL, get_kind
from lingpy_cogtran.phonology.laws.terms import ANYTHING, Change, Term
from lingpy_cogtran.phonology.phonetics import sound_class

CONSONANT_LAWS = """
p t k s f tʃ ts > b d g z v dʒ dz / V _ V
p t k s tʃ ts > b d g z dʒ dz / N _
b d g > β ð ɣ / V _ V
b d g β ð ɣ > v r ∅ w j ∅ / V _
p t k pʰ tʰ kʰ > f θ x f s x
p t k q > ɸ s h χ / V _
p > f
p ɸ f > h
p t k ts tʃ > pʰ tʰ kʰ tsʰ tʃʰ / + _
pʰ tʰ kʰ tsʰ tʃʰ tɕʰ > p t k ts tʃ tɕ
b d g dz dʒ dʑ z v ʒ ɣ > p t k ts tʃ tɕ s f ʃ x
b d g dz dʒ dʑ > pʰ tʰ kʰ tsʰ tʃʰ tɕʰ
b d g z v ʒ > p t k s f ʃ / _ +
ɓ ɗ ˀb ˀd > b d m l
b d > ɓ ɗ / + _
ᵐb ⁿd ᵑg > m n ŋ
ᵐb ⁿd ᵑg pʼ tʼ kʼ > b d g p t k
b d g > ᵐb ⁿd ᵑg / V _
k kʰ g x > tʃ tʃʰ dʒ ʃ / _ V[+front]
k kʰ g x ts tsʰ s > tɕ tɕʰ dʑ ɕ tɕ tɕʰ ɕ / _ i y j
k g > s ʒ / _ V[+front]
t d s z n l > tʃ dʒ ʃ ʒ ɲ ʎ / _ i j
t d tʰ > ts dz tsʰ / _ i u ɨ
t > s / _ V[+front]
p t k m n l > pʲ tʲ kʲ mʲ nʲ lʲ / _ V[+front]
k g x > kʷ gʷ xʷ / _ u o w
k g x > q ʁ χ / _ V[-front]
kʷ gʷ xʷ > p b f
kʷ gʷ xʷ kʲ tʲ > k w h tʃ tʃ
kʷ kʲ ɲ ʎ > k.w k.j n.j l.j
q qʰ χ ʁ > k kʰ x ɣ
k q > ʔ
t > k
tʃ tʃʰ dʒ ʃ ʒ > ts tsʰ dz s z
ts tsʰ dz tʃ dʒ > s s z ʃ ʒ
ts tsʰ s z tʃ ʃ > ʈʂ ʈʂʰ ʂ ʐ ʈʂ ʂ
ts tʃ θ ð > t t t d
c ɟ tɕ ɕ ʂ ʈʂ ʈ ɖ > tʃ dʒ tʃ ʃ s ts t d
s x ʃ > h
s > ʃ / _ C
s z > r / V _ V
s > θ
s > ∅ / + _ C
h ʔ ɦ ɣ > ∅
h ʔ j w g > ∅ / V _ V
h > x
r > l
l > r
r l > ɾ
r > ʁ
r > ʐ
r l ʎ > j
r l > j / C _
r l j w > ∅ / C _
l > w / _ {C +}
l > n
n > l / + _
d > r / V _ V
d > l
w > v
w v > b
w > g.w / + _
w j > ∅ / _ u i
j > dʒ / + _
j > z
ŋ ɲ > n
ŋ > ∅ / + _
m n > ŋ / _ +
m ŋ > n / _ +
n > m / _ p b m
n > ŋ / _ k g
m n ŋ > b d g / + _
m̥ n̥ l̥ ŋ̊ > m n ɬ h
m n ŋ > ∅ / _ {C +}
p t k > ʔ / _ +
p t k ʔ > ∅ / _ +
p k > t / _ +
s r l m > ∅ / _ +
p t k s > ∅ / _ C
k p > j w / _ t s
p t k l m n s > pː tː kː lː mː nː sː / V _ V
pː tː kː lː mː nː sː > p t k l m n s
s > e.s / + _ C
r l n > ə.r ə.l ə.n / C _
t k n s r l > t.e k.u n.e s.i r.a l.i / _ +
"""
VOWEL_LAWS = """
e o > i u
e o > ɛ ɔ
ɛ ɔ ɪ ʊ > e o e o
i u > ɪ ʊ
i u > e o
a > ɔ
a > o
a > æ
a æ > ɛ
a > ɑ
a > ɐ
a e o > ə
ə > a
ə ɨ > e i
ə ɨ > o u
ə ɨ > ɤ ɯ
u o > y ø
y ø > i e
u > ɯ
u > ɨ
i > ɿ / s ts tsʰ z dz ʂ ʈʂ _
i u > ei ou
i u iː uː > ai au ai au
i u > ə.j ə.w
e o ɛ ɔ > j.e w.o j.e w.e
e o a > ie uo ia
ai au ei ou ia ua > e o i u ɛ ɔ
ai au ei ou ia ua > a.j a.w e.j o.w j.a w.a
aː eː iː oː uː > a e i o u
aː eː oː > oː iː uː
a e i o u > aː eː iː oː uː
a e i o u ɛ ɔ > ã ẽ ĩ õ ũ ɛ̃ ɔ̃ / _ N
ã ẽ ĩ õ ũ > a e i o u
a e i o u > a̰ ḛ ḭ o̰ ṵ / _ p t k ʔ
a e i o u ə > ∅ / C _ +
i u ə > ∅ / C _ +
a e i o u > ə / _ +
i u ə e > ∅ / C _ r l n s
a e i ə > ∅ / + _
a e i o u > ʔ.a j.e j.i w.o w.u / + _
i u e o > j w j w / _ V
a ə > ∅ / _ V
a e i o u > a.ʔ e.ʔ i.ʔ o.ʔ u.ʔ / _ +
"""
TONES = [
    "⁵⁵", "⁴⁴", "³³", "²²", "¹¹", "³⁵", "²⁴", "¹³", "⁵¹",
    "⁵³", "⁴²", "³¹", "²¹", "²¹³", "⁴⁵", "⁵", "³", "²",
]  # fmt: skip


def _read_laws(text: str) -> list[tuple[SoundLaw, set[str | None]]]:
    """Each law with the sounds that it changes."""
    laws = map(SoundLaw.from_text, text.strip().splitlines())
    return [(law, {change.source[0].sound for change in law.changes}) for law in laws]


_LAWS = [_read_laws(CONSONANT_LAWS), _read_laws(VOWEL_LAWS)]
_CONDITIONS = SoundLaw.from_text("a > a / _ V[+front] V[-front] N C +").right
_TONE_SPLITS = [
    SoundLaw.from_text(f"a > a {environment}").left
    for environment in ["", "/ + C[+voice] … _", "/ + {C[+aspirated] s x h ʃ f} … _", "/ p t k ʔ _"]
]


def group_sounds(inventory: Collection[str]) -> dict[str, list[str]]:
    """The vowels, the consonants and the tones of an inventory."""
    groups: dict[str, list[str]] = {VOWEL: [], CONSONANT: [], TONE: []}
    for sound in sorted(inventory):
        if sound != BOUNDARY:
            groups[get_kind(sound)].append(sound)
    return groups


def draw_law(inventory: Collection[str], rng: random.Random) -> SoundLaw:
    """A law for a language with these sounds: mostly a natural one, at times narrowed or arbitrary."""
    groups = group_sounds(inventory)
    kind = rng.random()
    if groups[TONE] and kind < 0.25:  # tones shift, or split by the first or the last consonant
        changes = [Change.of([tone], [rng.choice(TONES)]) for tone in groups[TONE]]
        return SoundLaw(_draw_some(changes, 0.6, rng), rng.choice(_TONE_SPLITS))
    if kind > 0.9:
        kin = groups[rng.choice([VOWEL, CONSONANT])] or sorted(inventory)
        source = rng.choice(kin)
        results = [sound for sound in kin if sound_class(sound, "dolgo") == sound_class(source, "dolgo")]
        law = SoundLaw((Change.of([source], [rng.choice(results)]),))
    else:
        known = rng.choice(_LAWS)
        fitting = [law for law, sources in known if not sources.isdisjoint(inventory)]
        law = rng.choice(fitting or [law for law, _ in known])
        changes = [change for change in law.changes if change.source[0].sound in inventory]
        law = replace(law, changes=_draw_some(changes or list(law.changes), rng.choice([1, 1, 0.5]), rng))
    return _narrow(law, groups, rng) if not law.left and not law.right and rng.random() < 0.45 else law


def _draw_some(changes: list[Change], share: float, rng: random.Random) -> tuple[Change, ...]:
    return tuple(change for change in changes if rng.random() < share) or (rng.choice(changes),)


def _narrow(law: SoundLaw, groups: dict[str, list[str]], rng: random.Random) -> SoundLaw:
    """The law with a condition: the sound before, the sound after, or some later sound, as in umlaut."""
    side = rng.choice(["left", "right", "right", "later"])
    kin = groups[VOWEL if side == "later" else rng.choice([VOWEL, CONSONANT, CONSONANT])] or [BOUNDARY]
    chosen = sound_class(rng.choice(kin))
    alike = Term.of(*(sound for sound in kin if sound_class(sound) == chosen))
    condition = rng.choice([alike, rng.choice(_CONDITIONS)])
    if side == "left":
        return replace(law, left=(condition,))
    return replace(law, right=(ANYTHING, condition) if side == "later" else (condition,))
