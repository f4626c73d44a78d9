// One prediction in its alignment.

const NOT_USED = "not used";
const nameAnswer = () => ({ reconstruct: "Reconstruction", predict: "Prediction", check: "Expected" })[data.task];

function drawPredictedRows(entry) {
  const predicted = entry.predicted.map((sound, column) =>
    element("td.ipa", { ...paint(sound), "data-column": column },
      element(`button.${entry.isDoubtful(column) ? "doubt" : ""}.${sound === GAP ? "gap" : ""}`,
        { "aria-label": `Evidence for ${sound} in column ${column + 1}` }, sound)));
  const odds = entry.sites.map((site, column) => element("td", { "data-column": column }, percent(site?.probability) || "·"));
  return [
    element("tr.predicted", {}, element("th", { scope: "row" }, nameAnswer()), predicted),
    element("tr.odds", {}, element("th"), odds),
  ];
}

// The word in question first, and those that were not used last. Rows that look the same stand once.
function listRows(entry) {
  const rank = (row) => (row === entry.given ? 0 : row.language === entry.target ? 1 : row.labels.includes(NOT_USED) ? 3 : 2);
  const distinct = new Map();
  for (const row of [...entry.rows].sort((a, b) => rank(a) - rank(b))) {
    const look = JSON.stringify([row.language, row.sounds, row.labels]);
    distinct.set(look, { ...row, copies: 1 + (distinct.get(look)?.copies ?? 0) });
  }
  return [...distinct.values()];
}

function drawAlignment(entry) {
  const draw = (row) => {
    const own = row.language === entry.target;
    const name = own && STAR ? "Given" : languageName(row.language) + (own ? ", attested" : "");
    return {
      ...row,
      name: element("span", { title: row.language }, name, row.copies > 1 && element("small", {}, ` ×${row.copies}`)),
      style: own ? "given" : row.labels.includes(NOT_USED) ? "sister.unused" : "sister",
      classOf: (column) => (own ? row.sounds[column] !== entry.predicted[column] && "differs" : entry.sites[column]?.affix && "affix") || "",
    };
  };
  const box = alignment([...drawPredictedRows(entry), ...listRows(entry).map(draw)]);
  box.onclick = (event) => {
    const cell = event.target.closest("[data-column]");
    if (!cell) return;
    go({ view: list.view.id, item: entry.key, column: Number(cell.dataset.column) + 1 }, true);
    byId("evidence").querySelector("dl, h3").scrollIntoView({ block: "nearest" });
  };
  return box;
}

function explainMarks(entry) {
  const unused = entry.rows.some((row) => row.labels.includes(NOT_USED));
  return element("p.hint", {},
    element("span.screen", {}, "Click any sound for its evidence. "),
    entry.predicted.some((_, column) => entry.isDoubtful(column)) && `A dashed box marks a sound below ${percent(SURE)}. `,
    entry.differs && "A double underline marks where the dataset differs. ",
    entry.sites.some((site) => site?.affix) && "Sounds in italics, with no colour, are taken for affixes. ",
    unused && "A word that is ‘not used’ is shown for comparison. The method reads one word of a language, no loans, "
      + "and in a large set only the languages that tell it most.");
}

// The column to explain first: where the dataset disagrees, else the least sure sound.
function firstColumn(entry) {
  const sureness = (column) => {
    if (!entry.sites[column]) return Infinity;
    const agrees = !entry.given || entry.given.sounds[column] === entry.predicted[column];
    return Number(agrees) + (entry.sites[column].probability ?? 1);
  };
  return [...entry.predicted.keys()].sort((a, b) => sureness(a) - sureness(b))[0];
}

// In `check` the entry is about the attested word. Elsewhere it is about the prediction.
function drawHeadline(entry, view) {
  const place = [STAR ? "" : `${languageName(entry.target)}, `, `set ${entry.set.id}`];
  const prediction = [element("span.ipa", {}, STAR, spell(entry.predicted)), " ", percent(entry.probability)];
  const witnesses = entry.witnesses > 1 && tag(`${count(entry.witnesses)} witnesses`);
  const word = data.task === "check"
    ? [element("span.ipa.word", {}, spellGiven(entry)), element("small", {}, entry.differs ? "expected " : "as expected: ", prediction)]
    : [element("span.ipa.word", {}, STAR, spell(entry.predicted)), element("small", {}, percent(entry.probability))];
  return element("div.headline", {},
    element("h2", {}, entry.concept ? `‘${entry.concept}’ ` : "", element("small", {}, place)),
    element("p.marks", {}, witnesses, entry.marks.map(tag)),
    element("div", {}, view.drawWord?.(entry) || word));
}

function drawAlternatives(entry) {
  const others = entry.answers.slice(1).map(([word, p]) =>
    element("span", {}, element("span.ipa", {}, STAR + (word || "∅")), " ", element("small", {}, percent(p))));
  return others.length > 0 && facts([["Alternatives", element("div.spread", {}, others)]]);
}

function drawEntry(entry, view) {
  return [
    drawHeadline(entry, view),
    view.drawChoices(entry),
    facts([
      entry.concept !== entry.set.concept && ["The set means", entry.set.concept],
      ...entry.facts,
      entry.lesson && ["By hand", `Number ${entry.lesson} among the sets that would teach the model most.`],
    ]),
    element("div.beside", {},
      element("div", {}, drawAlignment(entry), explainMarks(entry)),
      element("div", { id: "evidence" })),
    view.panels.map((panel) => panel(entry)).filter(Boolean).map((nodes) => element("div.panel", {}, nodes)),
  ];
}
