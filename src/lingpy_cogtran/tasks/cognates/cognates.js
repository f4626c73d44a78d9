// The tabs of cogtran.cognates: the sets, and the pairs of sets that may be one.

extend("cognates", ({ unsure, sets: packed, merges }) => {
  const found = new Map(packed.map((set) => [set.id, unpackSet(set)]));
  const byConcept = Map.groupBy(found.values(), (set) => set.concept);
  for (const merge of merges) {
    merge.pair = [found.get(merge.first), found.get(merge.second)];
    for (const set of merge.pair) set.merges.push(merge);
  }

  // A word that a linguist has judged has no confidence. A set's is that of its least sure word.
  function unpackSet({ id, examples, words }) {
    const rows = words.map(([language, row, confidence, form, loan]) =>
      ({ language, sounds: row.split(" "), confidence, form, loan }));
    const proposed = rows.map((row) => row.confidence).filter((confidence) => confidence !== null);
    const confidence = proposed.length ? Math.min(...proposed) : null;
    const languages = [...new Set(rows.map((row) => row.language))];
    return { id, concept: sets.get(id).concept, examples, rows, confidence, languages, merges: [] };
  }

  function drawWords(set) {
    return alignment(set.rows.map(({ language, sounds, confidence, form, loan }) => ({
      name: languageName(language),
      sounds,
      labels: [confidence === null && "judged", confidence !== null && confidence < unsure && "unsure", loan && "loan"]
        .filter(Boolean),
      note: [" ", percent(confidence), form && element("span.ipa.hint", {}, ` in ${form}`)],
    })));
  }

  function drawSet(set) {
    const others = byConcept.get(set.concept).filter((other) => other !== set);
    const merged = set.merges.map((merge) => {
      const other = merge.pair.find((each) => each !== set);
      return [setLink(other.id), other.examples, percent(merge.probability)];
    });
    return [
      element("h2", {}, `${set.id} ${set.concept}`),
      drawWords(set),
      merged.length > 0 && [element("h3", {}, "May be one with"),
        grid(["Set", "Such as", "Probability"], merged, ["", "ipa", "number"])],
      others.length > 0 && [element("h3", {}, "Other sets for this meaning"),
        grid(["Set", "Such as", "Words"], others.map((other) => [setLink(other.id), other.examples, other.rows.length]),
          ["", "ipa", "number"])],
    ];
  }

  const listTexts = (set) => [set.id, set.concept, ...set.rows.map((row) => withoutGaps(row.sounds).join(" "))];

  addView({
    id: "sets", name: "Cognate sets", first: true, setsOpenIn: true,
    lead: "A set’s confidence is that of its least sure word. Sort by it to see what to check first.",
    items: [...found.values()], key: (set) => set.id, text: listTexts, detail: drawSet,
    order: (a, b) => collator.compare(a.concept, b.concept) || b.rows.length - a.rows.length,
    columns: [
      { id: "set", name: "Set", key: (set) => set.id },
      { id: "concept", name: "Concept", key: (set) => set.concept },
      { id: "examples", name: "Such as", key: (set) => set.examples, style: "ipa" },
      { id: "size", name: "Words", key: (set) => set.rows.length, style: "number" },
      { id: "confidence", name: "Confidence", key: (set) => set.confidence, style: "number",
        cell: (set) => (set.confidence === null ? tag("judged") : meter(set.confidence)) },
    ],
    filters: [
      languageFilter((set) => set.languages),
      probabilityFilter((set) => set.confidence, "Confidence"),
      { id: "shared", name: "Two or more languages", test: (set) => set.languages.length > 1 },
      { id: "proposed", name: "With proposals", test: (set) => set.confidence !== null },
    ],
  });

  const drawSide = (set) => [`${set.id} ${set.concept}`, element("div.ipa", {}, set.examples)];

  addView({
    id: "merges", name: "Likely merges", lead: "Pairs of sets that may be one. None has been merged.",
    items: merges, key: (merge) => `${merge.first}/${merge.second}`, text: (merge) => merge.pair.flatMap(listTexts),
    columns: [
      { id: "first", name: "Set", key: ({ pair: [set] }) => set.concept, cell: ({ pair: [set] }) => drawSide(set) },
      { id: "second", name: "Other set", key: ({ pair: [, set] }) => set.concept, cell: ({ pair: [, set] }) => drawSide(set) },
      { id: "likely", name: "Probability", key: (merge) => merge.probability, cell: (merge) => meter(merge.probability),
        style: "number" },
    ],
    filters: [
      languageFilter((merge) => merge.pair.flatMap((set) => set.languages)),
      probabilityFilter((merge) => merge.probability),
      { id: "across", name: "Across meanings", test: (merge) => merge.notes.startsWith("across") },
    ],
    detail: (merge) => [
      element("h2", {}, `${merge.first} and ${merge.second}`),
      facts([["Probability", percent(merge.probability)], ["Notes", merge.notes]]),
      merge.pair.map((set) => [element("h3", {}, setLink(set.id)), drawWords(set)]),
    ],
  });
});
