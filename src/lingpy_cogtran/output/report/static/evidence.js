// Why a sound was predicted: its odds, the correspondence pattern, and other sets that show it.

const EXAMPLE_LANGUAGES = 4;
const PATTERN_NAMES = 5; // of the languages that have one sound

// What a site holds: no sound, one, or several in a row.
const chips = (label) => element("span.chips", {}, label.split(" ").map(chip));

// The words of some sets in the target language and in those sisters that have most of them.
// `pattern` has the sounds in question for each language, and these are marked.
// `computedForm` gives a set's form where the target has no word.
function exampleTable(examples, target, pattern, computedForm) {
  const mark = (language, word) => {
    const sounds = word.split(" ");
    const wanted = pattern.get(language).split(" ");
    return spell(sounds, (i) => (wanted.includes(sounds[i]) ? "shows" : ""));
  };
  const cell = (set, language) => {
    const computed = language === target && computedForm(set);
    const star = language === target && STAR;
    if (set.words.has(language)) return [star, mark(language, set.words.get(language))];
    return computed && ["*", mark(language, computed), tag("computed")];
  };
  const present = (language) => examples.filter((set) => set.words.has(language)).length;
  const sisters = [...pattern.keys()].filter((language) => language !== target && present(language));
  const languages = [target, ...sisters.sort((a, b) => present(b) - present(a)).slice(0, EXAMPLE_LANGUAGES)];
  const rows = examples.map((set) => [setLink(set.id, target), ...languages.map((language) => cell(set, language))]);
  return grid(["Set", ...languages.map(languageName)], rows, ["", ...languages.map(() => "ipa")]);
}

function describeSupport(entry, site) {
  const sound = site.label === GAP ? "no sound" : element("span.ipa", {}, STAR + site.label);
  const target = languageName(entry.target);
  if (site.total === undefined) return "Not counted.";
  if (!site.total) return `No other set shows this pattern together with a word of ${target}.`;
  return [`${target} has `, sound, " in ", element("b", {}, `${count(site.shown)} of ${count(site.total)}`),
    site.total === 1 ? " site" : " sites", " with a compatible pattern."];
}

function describeOdds(site) {
  const labels = site.odds.map(([label]) => label);
  return [
    element("div.spread", {}, site.odds.map(([label, p]) => element("span", {}, chips(label), " ", percent(p)))),
    element("p.hint", {},
      labels.includes(GAP) && "∅ is no sound. ",
      labels.some((label) => label.includes(BOUNDARY)) && "+ is a boundary between morphemes. ",
      labels.some((label) => label.includes(" ")) && "Joined boxes are several sounds in a row."),
  ];
}

// The languages that the method read, grouped by their sound: the commonest first.
function describePattern(pattern) {
  const groups = new Map();
  for (const [language, sound] of pattern) groups.set(sound, [...(groups.get(sound) ?? []), languageName(language)]);
  return [...groups].sort((a, b) => b[1].length - a[1].length)
    .map(([sound, names]) => element("div.reflex", {}, chip(sound), element("span", { title: names.join(", ") },
      names.length > PATTERN_NAMES ? `${names.slice(0, PATTERN_NAMES - 1).join(", ")} and ${names.length - PATTERN_NAMES + 1} more` : names.join(", "))));
}

// The sound of each language that the method read, in one column.
function readPattern(entry, column) {
  const reflex = (row) => row.sounds.find((sound, i) => entry.siteOf[i] === entry.siteOf[column] && sound !== GAP) ?? GAP;
  const used = entry.rows.filter((row) => row.language !== entry.target && !row.labels.includes(NOT_USED));
  return new Map(used.map((row) => [row.language, reflex(row)]));
}

// Where no given form bears on a pattern, the other reconstructions still show whether it recurs: their sites that
// share two of its sounds and differ in none, the fullest first.
function findRecurrences(entry, pattern) {
  const found = [];
  for (const other of entries) {
    const rows = other.rows.filter((row) => pattern.has(row.language) && !row.labels.includes(NOT_USED));
    if (other === entry || other.given || rows.length < 2) continue;
    other.sites.forEach((site, column) => {
      if (!site || site.affix || !rows.every((row) => row.sounds[column] === pattern.get(row.language))) return;
      const shared = rows.filter((row) => row.sounds[column] !== GAP).length;
      if (shared >= 2) found.push({ set: other.set, label: site.label, shared });
    });
  }
  return found.sort((a, b) => b.shared - a.shared);
}

function drawEvidence(entry, column) {
  const site = entry.sites[column];
  if (!site) return element("h3", {}, "No word that the method read has a sound here.");
  if (site.affix) {
    return [element("h3", {}, `Column ${column + 1} is taken for an affix`),
      element("p", {}, "Its sounds do not go back to the proto-form, and count as no evidence.")];
  }
  const pattern = readPattern(entry, column);
  const recurrences = STAR && !site.examples.length ? findRecurrences(entry, pattern) : [];
  const agreeing = recurrences.filter((other) => other.label === site.label);
  const examples = [...new Set([...site.examples.map((id) => sets.get(id)), ...agreeing.map((other) => other.set)])].filter(Boolean);
  const computedForm = (set) => STAR && set.entries[0]?.word;
  return [
    element("h3", {}, "Evidence for ", site.label === GAP ? "no sound" : chips(site.label), ` in column ${column + 1}`),
    facts([
      site.odds.length > 0 && ["Odds", describeOdds(site)],
      ["Pattern", describePattern(pattern)],
      ["Support", describeSupport(entry, site)],
      recurrences.length > 0 && ["Recurs", `At ${counted(recurrences.length, "site")} of sets with no given form. `
        + `The model has the same there in ${count(agreeing.length)}.`],
    ]),
    examples.length > 0
      && exampleTable(examples, entry.target, new Map([[entry.target, site.label], ...pattern]), computedForm),
  ];
}

// Mark a column, bring it into view, and explain it.
function showEvidence(entry, column) {
  const table = byId("item").querySelector(".alignment");
  if (table.dataset.shown === String(column)) return;
  table.dataset.shown = column;
  for (const cell of table.querySelectorAll("[data-column]")) {
    cell.classList.toggle("chosen", Number(cell.dataset.column) === column);
  }
  fill(byId("evidence"), drawEvidence(entry, column));
  const [cell, names, box] = [table.querySelector(".chosen"), table.querySelector("th"), table.parentNode];
  // Where the evidence has no room beside the alignment, a tall alignment must not push it out of sight.
  box.classList.toggle("short", byId("evidence").offsetLeft === box.offsetLeft);
  const [left, right] = [cell.offsetLeft - names.offsetWidth, cell.offsetLeft + cell.offsetWidth - box.clientWidth];
  if (box.scrollLeft > left || box.scrollLeft < right) box.scrollLeft = (left + right) / 2;
}
