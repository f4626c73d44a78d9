// The searchable, sortable list. Only one page of it is in the document at a time.

const PAGE = 100;
const collator = new Intl.Collator("en", { numeric: true });
const list = { view: null, shown: [], page: 0, sort: null, descending: false, current: null };

const spellAnswer = (e) => [STAR, spell(e.predicted, (i) => (e.isDoubtful(i) ? "unsure" : ""))];
function spellGiven(e) {
  if (!e.given) return STAR && tag("new");
  if (STAR && !e.differs) return element("span.hint", {}, "the same");
  const sounds = e.given.sounds.map((sound, i) => (sound === GAP && e.predicted[i] !== GAP ? "∅" : sound));
  return [STAR, spell(sounds, (i) => (sounds[i] === e.predicted[i] ? "" : "differs")), e.given.labels.map(tag)];
}
const spellWitnesses = (e) => [
  e.marks.some((mark) => mark.startsWith("doubtful")) && tag("doubtful"), e.witnesses === 1 && tag("weak"), " ", e.witnesses];

const COLUMNS = [
  { name: "Set", key: (e) => e.set.id },
  { name: "Language", key: (e) => data.languages[e.target], when: () => !STAR },
  { name: "Concept", key: (e) => e.set.concept },
  { name: ANSWER, key: (e) => e.word, cell: spellAnswer, style: "ipa" },
  { name: STAR ? "Given" : "Attested", key: (e) => e.given && withoutGaps(e.given.sounds).join(" "),
    cell: spellGiven, style: "ipa", when: (all) => all.some((e) => e.given) },
  { name: "Score", key: (e) => e.score, cell: (e) => e.score.toFixed(1), style: "number", when: () => data.task === "check" },
  { name: "Probability", key: (e) => e.probability, cell: (e) => meter(e.probability), style: "number",
    when: (all) => data.task !== "check" && all.some((e) => e.probability !== null) },
  { name: "Witnesses", key: (e) => e.witnesses, cell: spellWitnesses, style: "number" },
];

const FILTERS = [
  ["Show all", () => true],
  ["No given form", (e) => !e.given],
  ["With a given form", (e) => e.given],
  ["With a doubtful sound", (e) => e.predicted.some((_, i) => e.isDoubtful(i))],
  ["Two or more witnesses", (e) => e.witnesses > 1],
  ["Not marked as a loan", (e) => !e.given?.labels.includes("loan")],
  ["No other word for the concept", (e) => !e.given && !e.facts?.some(([name]) => name.startsWith("Already"))],
];

const simplify = (text) => text.normalize("NFD").toLowerCase().replace(/[\p{M}*]/gu, "");

// Words are found with or without their spaces and accents, in every language of the set.
function searchText(entry) {
  const words = [entry.word, ...entry.rows.map((row) => withoutGaps(row.sounds).join(" "))];
  const language = STAR ? "" : data.languages[entry.target];
  const names = [entry.set.id, entry.set.concept, language, ...words].map((text) => text.replaceAll(" ", ""));
  return (entry.text ??= simplify(names.join("\n")));
}

function compare(a, b) {
  const [x, y] = [list.sort.key(a), list.sort.key(b)];
  if (x == null || y == null) return (x == null) - (y == null);
  return (typeof x === "number" ? x - y : collator.compare(x, y)) * (list.descending ? -1 : 1);
}

// The query as one piece, as for a segmented word; failing that, each of its words.
function search(all, query) {
  const terms = simplify(query).split(/\s+/).filter(Boolean);
  if (!terms.length) return all;
  const whole = all.filter((e) => searchText(e).includes(terms.join("")));
  const exact = (e) => [e.set.id, e.set.concept].some((name) => simplify(name) === terms.join(" "));
  if (whole.length) return whole.sort((a, b) => exact(b) - exact(a));
  return all.filter((e) => terms.every((term) => searchText(e).includes(term)));
}

function updateList(wanted = list.current) {
  list.shown = search(list.view.entries.filter(FILTERS[byId("filter").value][1]), byId("search").value);
  if (list.sort) list.shown.sort(compare);
  list.current = list.shown.includes(wanted) ? wanted : list.shown[0];
  list.page = Math.max(0, Math.floor(list.shown.indexOf(list.current) / PAGE));
  drawList();
  showDetail(list.current);
}

function sortBy(column) {
  list.descending = list.sort === column && !list.descending;
  list.sort = column;
  updateList(null);
  byId("rows").querySelector("[aria-sort] button").focus();
}

function select(entry) {
  const place = list.shown.indexOf(entry);
  list.current = entry;
  list.page = Math.floor(place / PAGE);
  drawList();
  byId("rows").tBodies[0].rows[place % PAGE].focus();
  showDetail(entry);
  if (getComputedStyle(byId("detail")).position === "static") byId("detail").scrollIntoView();
}

function drawRow(entry, columns) {
  const onkeydown = (event) => {
    const next = list.shown[list.shown.indexOf(entry) + { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key]];
    if (!next) return;
    event.preventDefault();
    select(next);
  };
  const current = entry === list.current;
  return element("tr", { tabindex: current ? 0 : -1, "aria-current": current, onclick: () => select(entry), onkeydown },
    columns.map((column) => element(`td.${column.style ?? ""}`, {}, (column.cell ?? column.key)(entry))));
}

function drawList(whole = false) {
  const columns = COLUMNS.filter((column) => column.when?.(list.view.entries) ?? true);
  const start = list.page * PAGE;
  const rows = whole ? list.shown : list.shown.slice(start, start + PAGE);
  const order = list.descending ? "descending" : "ascending";
  const header = columns.map((column) =>
    element(`th.${column.style === "number" ? "number" : ""}`, { "aria-sort": column === list.sort ? order : undefined },
      element("button", { onclick: () => sortBy(column) }, column.name)));
  fill(byId("rows"), element("thead", {}, element("tr", {}, header)),
    element("tbody", {}, rows.map((entry) => drawRow(entry, columns))));
  const turn = (name, entry) => element("button", { disabled: entry ? undefined : "", onclick: () => select(entry) }, name);
  fill(byId("pages"),
    list.shown.length > PAGE && [turn("Previous", list.shown[start - PAGE]), turn("Next", list.shown[start + PAGE])],
    rows.length ? `${count(start + 1)}–${count(start + rows.length)} of ${count(list.shown.length)}` : "Nothing to show.");
}

function openList(view, entry) {
  Object.assign(list, { view, sort: null });
  const useful = ([, keep], place) => !place || (view.entries.some(keep) && !view.entries.every(keep));
  const options = FILTERS.map((filter, value) => useful(filter, value) && element("option", { value }, filter[0]));
  fill(byId("filter"), data.task === "predict" ? options : options.slice(0, -1));
  fill(byId("lead"), view.lead);
  byId("search").value = "";
  updateList(entry ?? null);
}
