// The table from each proto-sound to its reflexes, a few languages at a time.

const TABLE_LANGUAGES = 8;
const RARE = 0.1; // a reflex with a smaller share of its cell is shown without colour
const table = data.correspondences;
const tableLanguages = [...new Set(table.rows.flatMap(([, cells]) => cells.map(([language]) => language)))].sort((a, b) => a - b);

function showExamples(sound, language, [reflex, sets, examples]) {
  fill(byId("examples"),
    element("h2", {}, `${data.languages[table.source]} `, chip(sound), ` : ${data.languages[language]} `, chip(reflex)),
    element("p.hint", {}, sets === 1 ? "One set shows this." : `${count(sets)} sets show this.`),
    exampleTable(examples, table.source, new Map([[table.source, sound], [language, reflex]])));
}

function matrixCell(sound, language, reflexes = []) {
  const total = reflexes.reduce((sum, [, sets]) => sum + sets, 0);
  return element("td", {}, reflexes.map((reflex, place) => [
    element(`button.${place && reflex[1] < RARE * total ? "rare" : ""}`, { onclick: () => showExamples(sound, language, reflex) },
      chip(reflex[0]), element("small", {}, reflex[1])), " "]));
}

function matrixTable(languages) {
  const rows = table.rows.map(([sound, cells]) => {
    const reflexes = new Map(cells);
    return element("tr", {}, element("th.ipa", { scope: "row" }, STAR, chip(sound)),
      languages.map((language) => matrixCell(sound, language, reflexes.get(language))));
  });
  const header = [table.source, ...languages].map((language) => element("th", {}, data.languages[language]));
  return element("table", {}, element("thead", {}, element("tr", {}, header)), element("tbody", {}, rows));
}

// In print, a family of ordinary size has all its tables.
function drawMatrix(page = 0, whole = false) {
  const pages = [];
  const size = Math.ceil(tableLanguages.length / Math.ceil(tableLanguages.length / TABLE_LANGUAGES));
  for (let i = 0; i < tableLanguages.length; i += size) pages.push(tableLanguages.slice(i, i + size));
  const options = pages.map((languages, value) => element("option", { value, selected: value === page ? "" : undefined },
    `${data.languages[languages[0]]} to ${data.languages[languages.at(-1)]}`));
  const onchange = (event) => drawMatrix(Number(event.target.value));
  table.page = page;
  fill(byId("basis"), `What each language has for each sound of ${data.languages[table.source]}, and in how many sets. `,
    table.basis, element("span.screen", {}, " Click a sound for examples."));
  fill(byId("matrix"),
    pages.length > 1 && element("div.controls", {}, "Languages", element("select", { onchange, "aria-label": "Languages" }, options)),
    (whole && pages.length <= 8 ? pages : pages.slice(page, page + 1)).map(matrixTable));
}
