// The tabs of sound laws and of derivations. view.py writes their data.

extend("laws", (packed) => {
  const MATCHES = { exact: "exactly right", "shared morphemes": "right in the shared morphemes", wrong: "wrong", "": "not attested" };
  const daughters = new Map(packed.daughters);
  const computed = new Set(packed.computed);
  const laws = packed.laws.map((law, place) => ({ ...law, place }));
  const words = packed.words.map(([set, language, proto, attested, match, ...steps]) => (
    { set, language, proto, attested, match, steps, derived: steps.at(-1)?.[1] ?? proto, concept: sets.get(set).concept }));

  const lawKey = (law) => `${law.branch}/${law.order}`;
  const wordKey = (word) => `${word.set}/${word.language}`;
  const lawName = (law) => `${languageName(law.branch)} ${law.order}`;
  const ipa = (text) => element("span.ipa", {}, text);
  const lawLink = (law) => link({ view: "laws", item: lawKey(law) }, ipa(law.text));
  const wordLink = (word) => link({ view: "derivations", item: wordKey(word) }, `${word.set} ${word.concept}`);
  const isFixed = (law) => law.precedes.length + law.follows.length > 0;
  const starred = (word) => `*${word.proto}`;

  words.forEach((word) => { word.broken = []; });
  for (const law of laws) for (const place of law.exceptions) words[place].broken.push(law);

  function wordGrid(law, places, withDerived) {
    const shared = daughters.get(law.branch).length > 1;
    const columns = [
      ["Set", "", wordLink],
      shared && ["Language", "", (word) => languageName(word.language)],
      ["Proto-form", "ipa", starred],
      withDerived && ["Derived", "ipa", (word) => word.derived],
      ["Attested", "ipa", (word) => word.attested],
    ].filter(Boolean);
    const rows = places.map((place) => columns.map(([, , cell]) => cell(words[place])));
    return grid(columns.map(([name]) => name), rows, columns.map(([, style]) => style));
  }

  function describeOrder(law) {
    if (!isFixed(law)) return element("p", {}, "No word fixes this law's place in the order.");
    const cite = (word) => [ipa(`${starred(word)} > ${word.attested}`), " (", wordLink(word), ")"];
    return element("ul", {},
      law.follows.map((place) => element("li", {}, `After ${lawName(laws[place])}, `, lawLink(laws[place]))),
      law.precedes.map(([place, relation, witnesses]) => element("li", {},
        `Before ${lawName(laws[place])}, `, lawLink(laws[place]), `: ${relation}`,
        witnesses.map((witness) => [", as in ", cite(words[witness])]))));
  }

  function describeLaw(law) {
    const below = daughters.get(law.branch);
    return [
      element("h2.ipa", {}, law.text),
      element("p.hint", {}, `Law ${law.order} of ${languageName(law.branch)}`,
        below.length > 1 && `, shared by ${below.map(languageName).join(", ")}`, "."),
      element("h3", {}, "Order"), describeOrder(law),
      element("h3", {}, `${counted(law.supportCount, "word")} in support`),
      law.support.length > 0 && wordGrid(law, law.support, false),
      element("h3", {}, counted(law.exceptionCount, "exception")),
      law.exceptions.length > 0 && wordGrid(law, law.exceptions, true),
    ];
  }

  function describeWord(word) {
    const steps = word.steps.map(([place, form]) => [
      form, [lawLink(laws[place]), " ", word.broken.includes(laws[place]) && tag("exception")], lawName(laws[place])]);
    const start = [starred(word), computed.has(word.set) ? "the computed proto-form" : "the given proto-form", ""];
    const lines = [start, ...steps];
    const row = (cells) => element("tr", {}, cells.map((cell, i) => element(i ? "td" : "td.ipa", {}, cell)));
    return [
      element("h2", {}, word.concept && `‘${word.concept}’ `, `${languageName(word.language)}, set ${word.set}`),
      facts([["Derived", ipa(word.derived)], word.attested && ["Attested", ipa(word.attested)], ["Result", MATCHES[word.match]]]),
      element("h3", {}, steps.length ? "Step by step" : "No law changes this word"),
      element("div.grid", {}, element("table", {}, element("tbody", {}, lines.map(row)))),
    ];
  }

  addView({
    id: "laws", name: "Sound laws", first: true, items: laws, key: lawKey, detail: describeLaw,
    lead: "The laws of each branch, in the order in which they apply.",
    columns: [
      { id: "branch", name: "Branch", key: (law) => languageName(law.branch) },
      { id: "order", name: "No.", key: (law) => law.order, style: "number" },
      { id: "law", name: "Law", key: (law) => law.text, style: "ipa" },
      { id: "support", name: "Support", key: (law) => law.supportCount, style: "number" },
      { id: "exceptions", name: "Exceptions", key: (law) => law.exceptionCount, style: "number" },
    ],
    filters: [
      languageFilter((law) => daughters.get(law.branch)),
      { id: "exceptions", name: "With exceptions", test: (law) => law.exceptionCount > 0 },
      { id: "fixed", name: "With a fixed order", test: isFixed },
    ],
    text: (law) => [law.text, languageName(law.branch)],
  });

  const rest = words.length < packed.total ? ` These are ${count(words.length)} of the ${count(packed.total)} in derivations.tsv.` : "";
  addView({
    id: "derivations", name: "Derivations", items: words, key: wordKey, detail: describeWord,
    lead: `What the laws make of each proto-form in each daughter.${rest}`,
    columns: [
      { id: "concept", name: "Set", key: (word) => `${word.set} ${word.concept}` },
      { id: "language", name: "Language", key: (word) => languageName(word.language) },
      { id: "proto", name: "Proto-form", key: starred, style: "ipa" },
      { id: "derived", name: "Derived", key: (word) => word.derived, style: "ipa" },
      { id: "attested", name: "Attested", key: (word) => word.attested, style: "ipa",
        cell: (word) => element(word.match === "wrong" ? "span.differs" : "span", {}, word.attested) },
    ],
    filters: [
      languageFilter((word) => [word.language]),
      { id: "match", name: "Result", options: Object.entries(MATCHES).map(([match, name]) => [match || "none", name]),
        test: (word, value) => (word.match || "none") === value },
    ],
    text: (word) => [word.set, word.concept, languageName(word.language), word.proto, word.derived, word.attested],
  });
});
