"""Draw sound laws at random from the kinds that languages are known to undergo."""

import random
from collections.abc import Collection
from dataclasses import replace

from lingpy_cogtran.phonology.laws import EDGE, SoundLaw
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel, sound_class

# In an environment, V is any vowel, C any consonant, F a front vowel, B a back vowel, N a nasal,
# and # the word's edge, a boundary or a tone.
CONSONANT_LAWS = """
p t k s f tʃ ts > b d g z v dʒ dz / V _ V
p t k s tʃ ts > b d g z dʒ dz / N _
b d g > β ð ɣ / V _ V
b d g β ð ɣ > v r ∅ w j ∅ / V _
p t k pʰ tʰ kʰ > f θ x f s x
p t k q > ɸ s h χ / V _
p > f
p ɸ f > h
p t k ts tʃ > pʰ tʰ kʰ tsʰ tʃʰ / # _
pʰ tʰ kʰ tsʰ tʃʰ tɕʰ > p t k ts tʃ tɕ
b d g dz dʒ dʑ z v ʒ ɣ > p t k ts tʃ tɕ s f ʃ x
b d g dz dʒ dʑ > pʰ tʰ kʰ tsʰ tʃʰ tɕʰ
b d g z v ʒ > p t k s f ʃ / _ #
ɓ ɗ ˀb ˀd > b d m l
b d > ɓ ɗ / # _
ᵐb ⁿd ᵑg > m n ŋ
ᵐb ⁿd ᵑg pʼ tʼ kʼ > b d g p t k
b d g > ᵐb ⁿd ᵑg / V _
k kʰ g x > tʃ tʃʰ dʒ ʃ / _ F
k kʰ g x ts tsʰ s > tɕ tɕʰ dʑ ɕ tɕ tɕʰ ɕ / _ i y j
k g > s ʒ / _ F
t d s z n l > tʃ dʒ ʃ ʒ ɲ ʎ / _ i j
t d tʰ > ts dz tsʰ / _ i u ɨ
t > s / _ F
p t k m n l > pʲ tʲ kʲ mʲ nʲ lʲ / _ F
k g x > kʷ gʷ xʷ / _ u o w
k g x > q ʁ χ / _ B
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
s > ∅ / # _ C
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
l > w / _ C #
l > n
n > l / # _
d > r / V _ V
d > l
w > v
w v > b
w > g.w / # _
w j > ∅ / _ u i
j > dʒ / # _
j > z
ŋ ɲ > n
ŋ > ∅ / # _
m n > ŋ / _ #
m ŋ > n / _ #
n > m / _ p b m
n > ŋ / _ k g
m n ŋ > b d g / # _
m̥ n̥ l̥ ŋ̊ > m n ɬ h
m n ŋ > ∅ / _ C #
p t k > ʔ / _ #
p t k ʔ > ∅ / _ #
p k > t / _ #
s r l m > ∅ / _ #
p t k s > ∅ / _ C
k p > j w / _ t s
p t k l m n s > pː tː kː lː mː nː sː / V _ V
pː tː kː lː mː nː sː > p t k l m n s
s > e.s / # _ C
r l n > ə.r ə.l ə.n / C _
t k n s r l > t.e k.u n.e s.i r.a l.i / _ #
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
a e i o u ə > ∅ / C _ #
i u ə > ∅ / C _ #
a e i o u > ə / _ #
i u ə e > ∅ / C _ r l n s
a e i ə > ∅ / # _
a e i o u > ʔ.a j.e j.i w.o w.u / # _
i u e o > j w j w / _ V
a ə > ∅ / _ V
a e i o u > a.ʔ e.ʔ i.ʔ o.ʔ u.ʔ / _ #
"""
TONES = [
    "⁵⁵",
    "⁴⁴",
    "³³",
    "²²",
    "¹¹",
    "³⁵",
    "²⁴",
    "¹³",
    "⁵¹",
    "⁵³",
    "⁴²",
    "³¹",
    "²¹",
    "²¹³",
    "⁴⁵",
    "⁵",
    "³",
    "²",
]
_LAWS = [
    [SoundLaw.from_text(line) for line in text.strip().splitlines()] for text in (CONSONANT_LAWS, VOWEL_LAWS)
]


def group_sounds(inventory: Collection[str]) -> dict[str, frozenset[str]]:
    """The natural classes of an inventory, by the symbols above, and T for tones."""
    vowels, tones = frozenset(filter(is_vowel, inventory)), frozenset(filter(is_tone, inventory))
    return {
        "V": vowels,
        "T": tones,
        "C": frozenset(inventory) - vowels - tones - {"+"},
        "F": frozenset(v for v in vowels if v[0] in "iɪeɛyøæ"),
        "B": frozenset(v for v in vowels if v[0] in "uʊoɔɑa"),
        "N": frozenset(s for s in inventory if sound_class(s) in "MN"),
        EDGE: tones | {EDGE, "+"},
    }


def draw_law(inventory: Collection[str], rng: random.Random) -> SoundLaw:
    """A law for a language with these sounds: mostly a natural one, at times narrowed or arbitrary."""
    groups = group_sounds(inventory)
    kind = rng.random()
    if groups["T"] and kind < 0.25:
        return _draw_tone_law(groups, rng)
    if kind > 0.9:
        kin = sorted(groups[rng.choice("VC")] or inventory)
        source = rng.choice(kin)
        results = [sound for sound in kin if sound_class(sound, "dolgo") == sound_class(source, "dolgo")]
        law = SoundLaw({source: (rng.choice(results),)})
    else:
        fitting = [law for law in rng.choice(_LAWS) if not law.changes.keys().isdisjoint(inventory)]
        law = rng.choice(fitting or _LAWS[0])
        share = rng.choice([1, 1, 0.5])
        law = replace(law, changes={s: r for s, r in law.changes.items() if rng.random() < share})
    if not law.left and not law.right and rng.random() < 0.45:
        side = rng.choice(["left", "right", "right", "later"])
        kin = sorted(groups["V" if side == "later" else rng.choice("VCC")]) or [EDGE]
        chosen = sound_class(rng.choice(kin))
        condition = rng.choice([[s for s in kin if sound_class(s) == chosen], rng.choice("FBNC#")])
        law = replace(law, **{side: frozenset(condition)})  # type: ignore[arg-type]

    def expand(condition: frozenset[str]) -> frozenset[str]:
        return condition.union(*(groups.get(symbol, ()) for symbol in condition))

    return replace(law, left=expand(law.left), right=expand(law.right), later=expand(law.later))


def _draw_tone_law(groups: dict[str, frozenset[str]], rng: random.Random) -> SoundLaw:
    """Tones shift, or split by the word's first or last consonant."""
    law = SoundLaw({tone: (rng.choice(TONES),) for tone in sorted(groups["T"]) if rng.random() < 0.6})
    voiced = frozenset(c for c in groups["C"] if c[0] in "bdgzvʒɣɦmnŋɲlrwj")
    aspirated = frozenset(c for c in groups["C"] if "ʰ" in c or c[0] in "sxhʃf")
    split = [
        replace(law, initial=voiced),
        replace(law, initial=aspirated),
        replace(law, left=frozenset("ptkʔ")),
    ]
    return rng.choice([law, *split])
