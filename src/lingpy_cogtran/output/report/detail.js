// One prediction in its alignment.

function alignmentRow(entry, row, kind) {
  const given = kind === "given";
  const cells = row.sounds.map((sound, column) =>
    element(`td.ipa.${given && sound !== entry.predicted[column] ? "differs" : ""}`,
      { ...paint(sound), "data-column": column }, sound));
  const name = data.languages[row.language];
  return element(`tr.${kind}.${row.labels.includes("not used") ? "unused" : ""}`, {},
    element("th", { scope: "row" }, given ? (STAR ? "Given" : `${name}, attested`) : name),
    cells, element("td", {}, row.labels.map(tag)));
}

function alignmentTable(entry) {
  const predicted = entry.predicted.map((sound, column) =>
    element("td.ipa", { ...paint(sound), "data-column": column },
      element(`button.${entry.isDoubtful(column) ? "doubt" : ""}.${sound === GAP ? "gap" : ""}`,
        { "aria-label": `Evidence for ${sound} in column ${column + 1}` }, sound)));
  const odds = entry.sites.map((site, column) =>
    element("td", { "data-column": column }, percent(site?.probability) || "·"));
  const onclick = (event) => {
    const cell = event.target.closest("[data-column]");
    if (cell) showEvidence(entry, Number(cell.dataset.column)).scrollIntoView({ block: "nearest" });
  };
  return element("div.scroll", {}, element("table.alignment", { onclick },
    element("tr.predicted", {}, element("th", { scope: "row" }, ANSWER), predicted),
    element("tr.odds", {}, element("th"), odds),
    entry.own.map((row) => alignmentRow(entry, row, "given")),
    entry.rows.filter((row) => row.language !== entry.target).map((row) => alignmentRow(entry, row, "sister"))));
}

// The column to explain first: where the dataset disagrees, else the least sure sound.
function firstColumn(entry) {
  const sureness = (column) => {
    if (!entry.sites[column]) return 3;
    const agrees = !entry.given || entry.given.sounds[column] === entry.predicted[column];
    return Number(agrees) + (entry.sites[column].probability ?? 1);
  };
  return [...entry.predicted.keys()].sort((a, b) => sureness(a) - sureness(b))[0];
}

function showDetail(entry) {
  if (!entry) return fill(byId("detail"));
  const others = entry.answers.slice(1).map(([word, p]) =>
    element("span", {}, element("span.ipa", {}, STAR + (word || "∅")), " ", element("small", {}, percent(p))));
  const facts = [...(entry.facts ?? [])];
  if (others.length) facts.unshift(["Alternatives", element("div.alternatives", {}, others)]);
  if (entry.lesson) facts.push(["By hand", `Number ${entry.lesson} among the sets that would teach the model most.`]);
  const place = [STAR ? "" : `${data.languages[entry.target]}, `, `set ${entry.set.id}`];
  const witnesses = entry.witnesses > 1 ? `, ${count(entry.witnesses)} witnesses` : "";
  fill(byId("detail"),
    element("div.headline", {},
      element("h2", {}, entry.set.concept ? `‘${entry.set.concept}’ ` : "", element("small", {}, place)),
      element("div", {}, element("span.ipa", {}, STAR, spell(entry.predicted)),
        element("small", {}, (percent(entry.probability) + witnesses).replace(/^, /, "")))),
    element("p.marks", {}, entry.marks.map(tag)),
    alignmentTable(entry),
    element("p.hint", {}, element("span.screen", {}, "Click any sound for its evidence. "),
      `A dashed box marks a sound below ${percent(SURE)}.`,
      entry.differs && " A double underline marks where the dataset differs."),
    element("dl", {}, facts.map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)])),
    element("div", { id: "evidence" }));
  showEvidence(entry, firstColumn(entry));
  byId("detail").scrollTop = 0;
}
