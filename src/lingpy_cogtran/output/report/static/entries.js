// The lists of predictions: all of them, the disagreements, and the sets to do by hand.

let entryView; // what these lists share. An extension may add to it.

const spellAnswer = (entry) => [STAR, spell(entry.predicted, (i) => (entry.isDoubtful(i) ? "unsure" : ""))];

function spellGiven({ given, predicted }) {
  const sounds = given.sounds.map((sound, i) => (sound === GAP && predicted[i] !== GAP ? "∅" : sound));
  return [STAR, spell(sounds, (i) => (sounds[i] === predicted[i] ? "" : "differs")), given.labels.map(tag)];
}

function drawGivenCell(entry) {
  if (!entry.given) return "";
  return STAR && !entry.differs ? element("span.hint", {}, "the same") : spellGiven(entry);
}

function drawWitnessCell(entry) {
  const doubtful = entry.marks.some((mark) => mark.startsWith("doubtful"));
  return [doubtful && tag("doubtful"), entry.witnesses === 1 && tag("weak"), " ", entry.witnesses];
}

function listColumns() {
  const checking = data.task === "check";
  const answer = { id: "answer", name: nameAnswer(), key: (e) => e.word, cell: spellAnswer, style: "ipa" };
  const given = { id: "given", name: STAR ? "Given" : "Attested", key: (e) => e.given?.word, cell: drawGivenCell,
    style: "ipa", when: (all) => all.some((e) => e.given) };
  return [
    { id: "set", name: "Set", key: (e) => e.set.id },
    { id: "language", name: "Language", key: (e) => languageName(e.target), when: () => !STAR },
    { id: "concept", name: "Concept", key: (e) => e.concept },
    ...(checking ? [given, answer] : [answer, given]),
    { id: "score", name: "Score", key: (e) => e.score, cell: (e) => e.score.toFixed(1), style: "number", when: () => checking },
    { id: "probability", name: "Probability", key: (e) => e.probability, cell: (e) => meter(e.probability), style: "number",
      when: (all) => !checking && all.some((e) => e.probability !== null) },
    { id: "witnesses", name: "Witnesses", key: (e) => e.witnesses, cell: drawWitnessCell, style: "number" },
  ];
}

function listFilters() {
  const hasOtherWord = (e) => e.facts.some(([name]) => name.startsWith("Already"));
  return [
    languageFilter((e) => (STAR ? e.rows.map((row) => row.language) : [e.target])),
    probabilityFilter((e) => e.probability),
    { id: "given", name: "Given form", options: STAR ? [["no", "No given form"], ["yes", "With a given form"]] : [],
      test: (e, value) => Boolean(e.given) === (value === "yes") },
    { id: "doubt", name: "Doubtful sound", test: (e) => e.predicted.some((_, i) => e.isDoubtful(i)) },
    { id: "several", name: "Several witnesses", test: (e) => e.witnesses > 1 },
    { id: "inherited", name: "No loan", test: (e) => !e.given?.labels.includes("loan") },
    { id: "gap", name: "No other word for the concept", test: (e) => !hasOtherWord(e) },
  ];
}

function createEntryView() {
  return {
    key: (entry) => entry.key,
    columns: listColumns(),
    filters: listFilters(),
    panels: [],
    text: (entry) => [entry.set.id, entry.concept, entry.word, ...entry.rows.map((row) => row.word)],
    drawChoices: drawAlternatives,
    detail: (entry) => drawEntry(entry, entryView),
    settle: (entry, { column }) => showEvidence(entry, entry.predicted[column - 1] ? column - 1 : firstColumn(entry)),
  };
}

function listEntryViews() {
  const listed = entries.filter((entry) => !entry.unlisted);
  const sureness = (entry) => entry.score ?? entry.probability;
  const lists = [
    { id: "entries", name: { reconstruct: "Cognate sets", predict: "Predictions", check: "Words" }[data.task], items: listed,
      lead: data.task === "check" && "The most suspect first. Sounds that break the pattern are bold." },
    { id: "disagreements", name: "Disagreements", items: entries.filter((entry) => entry.differs),
      order: (a, b) => sureness(b) - sureness(a),
      lead: "Where a prediction, made without the dataset’s own form, differs from it. The clearest cases come first." },
    { id: "lessons", name: "To do by hand", items: listed.filter((entry) => entry.lesson), order: (a, b) => a.lesson - b.lesson,
      lead: "The sets whose proto-forms would teach the model most, in that order." },
  ];
  const wanted = lists.filter((view) => entries.length && (view.id !== "lessons" || view.items.length));
  return wanted.map((view) => ({ ...entryView, ...view }));
}
