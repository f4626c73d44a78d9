"""Wide tables of the simulated family, shaped like the public benchmarks."""

from lingpy_cogtran.simulation import EXAMPLE_PROTO, example_family

FAMILY = example_family()
LANGUAGES = [*(language for language in FAMILY.languages if language != EXAMPLE_PROTO), EXAMPLE_PROTO]
ROWS = [
    {language: " ".join(word.sounds) for language, word in cognates.reflexes.items()}
    for cognates in FAMILY.sets
    if len(cognates.reflexes) > 3
]


def write_table(path, rows):
    lines = [["COGID", *LANGUAGES]]
    lines += [[str(id), *(row.get(language, "") for language in LANGUAGES)] for id, row in rows.items()]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(line) + "\n" for line in lines), encoding="utf-8")


def write_sigtyp(folder):
    """Thirty sets to learn from, and four whose words are asked for in turn."""
    asked = [(f"{i}-{n}", row, lg) for i, row in enumerate(ROWS[30:34], 30) for n, lg in enumerate(row, 1)]
    write_table(folder / "training-0.10.tsv", dict(enumerate(ROWS[:30])))
    write_table(folder / "test-0.10.tsv", {id: row | {language: "?"} for id, row, language in asked})
    write_table(folder / "solutions-0.10.tsv", {id: {language: row[language]} for id, row, language in asked})
    return folder
