// The table from each proto-sound to its reflexes. A click on a reflex opens the sets that show it.

const RARE = 0.1; // a reflex with a smaller share of its cell is shown without colour
const SCREEN_LANGUAGES = 40; // in one table
const PRINT_LANGUAGES = 8;

// Each proto-sound with a map from language to reflexes, the commonest first.
function countReflexes(address) {
  const computed = new Map(data.correspondences.computed);
  const basis = data.correspondences.mixed && address.basis;
  const keep = (id) => !basis || computed.has(id) === (basis === "computed");
  const unpackCell = (cell) => cell
    .map(([reflex, cogids]) => ({ reflex, cogids: cogids.filter(keep) }))
    .filter(({ cogids }) => cogids.length)
    .map((found) => ({ ...found, given: found.cogids.filter((id) => !computed.has(id)).length }))
    .sort((a, b) => b.cogids.length - a.cogids.length);
  return data.correspondences.rows.map(([sound, cells]) =>
    [sound, new Map(cells.map(([language, cell]) => [language, unpackCell(cell)]))]);
}

const nameReflex = (sound, reflex, language) => `${sound} ${reflex} ${language}`;

function drawMatrixCell(sound, language, reflexes, address) {
  const total = reflexes.reduce((sum, { cogids }) => sum + cogids.length, 0);
  const twoCounts = data.correspondences.mixed && !address.basis;
  return element("td", {}, reflexes.map(({ reflex, cogids, given }, rank) => {
    const item = nameReflex(sound, reflex, language);
    const rare = rank > 0 && cogids.length < RARE * total;
    return element(`button.${rare ? "rare" : ""}`, { "data-item": item },
      chip(reflex), element("small", {}, twoCounts ? [element("b", {}, given), `+${cogids.length - given}`] : cogids.length));
  }));
}

function drawMatrix(rows, languages, address) {
  const source = data.correspondences.source;
  const filled = rows.filter(([, cells]) => languages.some((language) => cells.get(language)?.length));
  const onclick = (event) => {
    const button = event.target.closest("[data-item]");
    if (button) go({ item: button.dataset.item, page: readAddress().page });
  };
  return element("table", { onclick },
    element("thead", {}, element("tr", {}, [source, ...languages].map((id) => element("th", {}, languageName(id))))),
    element("tbody", {}, filled.map(([sound, cells]) => element("tr", {},
      element("th.ipa", { scope: "row" }, STAR, chip(sound)),
      languages.map((language) => drawMatrixCell(sound, language, cells.get(language) ?? [], address))))));
}

function drawExamples(rows, item = "") {
  const [sound, reflex, ...words] = item.split(" ");
  const [source, language] = [data.correspondences.source, words.join(" ")];
  const found = new Map(rows).get(sound)?.get(language)?.find((other) => other.reflex === reflex);
  if (!found) return null;
  const examples = found.cogids.map((id) => sets.get(id)).filter(Boolean);
  const computed = new Map(data.correspondences.computed);
  return [
    element("button.boxed.close", { id: "close-examples", onclick: () => go({ item: "", page: readAddress().page }) }, "Close"),
    element("h2", {}, `${languageName(source)} `, chip(sound), ` : ${languageName(language)} `, chip(reflex)),
    element("p.hint", {}, examples.length === 1 ? "One set shows this." : `${count(examples.length)} sets show this.`),
    exampleTable(examples, source, new Map([[source, sound], [language, reflex]]), (set) => computed.get(set.id)),
  ];
}

function divide(items, size) {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

// The table is drawn anew only when it changes, so that it keeps its place when a reflex is opened.
function drawCorrespondences(address, whole) {
  const table = data.correspondences;
  const rows = countReflexes(address);
  const all = [...new Set(rows.flatMap(([, cells]) => [...cells.keys()]))]
    .sort((a, b) => collator.compare(languageName(a), languageName(b)));
  const pages = divide(all, SCREEN_LANGUAGES);
  const shown = all.includes(address.language) ? [address.language] : pages[address.page - 1] ?? pages[0] ?? [];
  const layout = JSON.stringify([shown, address.basis, whole]);
  if (table.layout !== layout) {
    table.layout = layout;
    fill(byId("matrix"), (whole ? divide(shown, PRINT_LANGUAGES) : [shown]).map((part) => drawMatrix(rows, part, address)));
  }
  const nameRange = (part, i) => link({ item: "", language: "", page: i + 1 }, `${languageName(part[0])} to ${languageName(part.at(-1))}`);
  fill(byId("matrix-filters"),
    menu("language", "Language", all.map((id) => [id, nameWithId(id)]), address.language),
    table.mixed && menu("basis", "Proto-forms", [["given", "Given only"], ["computed", "Computed only"]], address.basis),
    pages.length > 1 && pages.map(nameRange));
  fill(byId("basis"),
    `What each language has for each sound of ${languageName(table.source)}, and in how many sets. ${table.basis} `,
    table.mixed && !address.basis && [element("b", {}, 5), "+2 means five given proto-forms and two computed ones. "],
    "∅ is no sound.", element("span.screen", {}, " Click a sound for its examples."));
  fill(byId("examples"), drawExamples(rows, address.item));
  for (const button of byId("matrix").querySelectorAll("[data-item]")) {
    const open = button.classList.toggle("chosen", button.dataset.item === address.item);
    if (open) button.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
