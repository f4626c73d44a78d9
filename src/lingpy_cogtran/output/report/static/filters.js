// The search and the filters. All that are set hold together, and they stay set from one view to the next.

const collator = new Intl.Collator("en", { numeric: true });
const simplify = (text) => text.normalize("NFD").toLowerCase().replace(/[\p{M}*\s]/gu, "");

// A dataset may name a language in a way that the reader knows only by its ID.
const nameWithId = (id) =>
  (simplify(languageName(id)) === simplify(id) || /^\d+$/.test(id) ? languageName(id) : `${languageName(id)} (${id})`);

function languageFilter(languagesOf) {
  const options = (items) => [...new Set(items.flatMap(languagesOf))]
    .map((id) => [id, nameWithId(id)]).sort((a, b) => collator.compare(a[1], b[1]));
  return { id: "language", name: "Language", options, languagesOf, test: (item, id) => languagesOf(item).includes(id) };
}

// Its value is a range of percentages, such as "0-50". Any range can be written in the address.
function probabilityFilter(probabilityOf, name = "Probability") {
  const ranges = [["0-20", "below 20%"], ["0-50", "below 50%"], ["0-80", "below 80%"],
    ["50-100", "50% or more"], ["80-100", "80% or more"], ["95-100", "95% or more"]];
  const known = (item) => typeof probabilityOf(item) === "number";
  const test = (item, range) => {
    const [low, high] = range.split("-").map((bound) => bound / 100);
    return known(item) && probabilityOf(item) >= low && (probabilityOf(item) < high || high === 1);
  };
  return { id: "probability", name, options: (items) => (items.some(known) ? ranges : []), test };
}

// Words are found with or without their spaces and accents.
function getSearchTexts(view, item) {
  view.searchTexts ??= new Map();
  if (!view.searchTexts.has(item)) {
    const languages = view.filters.find((filter) => filter.languagesOf)?.languagesOf(item) ?? [];
    view.searchTexts.set(item, {
      texts: view.text(item).map((text) => simplify(String(text ?? ""))),
      languages: languages.flatMap((id) => [id, languageName(id)]).map(simplify),
    });
  }
  return view.searchTexts.get(item);
}

// The query as one piece, as for a segmented word, with the exact matches first; failing that, each of its words.
// At first only a language's whole name counts, or "man" would find every set with a word of Mangareva.
function search(view, items, query) {
  const piece = simplify(query);
  if (!piece) return items;
  const texts = (item) => getSearchTexts(view, item).texts;
  const languages = (item) => getSearchTexts(view, item).languages;
  const has = (names, term) => names.some((name) => name.includes(term));
  const found = items.filter((item) => has(texts(item), piece) || languages(item).includes(piece));
  if (found.length) return found.sort((a, b) => texts(b).includes(piece) - texts(a).includes(piece));
  const terms = query.split(/\s+/).map(simplify);
  return items.filter((item) => terms.every((term) => has(texts(item), term) || has(languages(item), term)));
}

const getSetFilters = (view, address) => view.filters.filter((filter) => address[filter.id]);
const isNarrowed = (view, address) => Boolean(address.q) || getSetFilters(view, address).length > 0;

function narrow(view, address) {
  const filters = getSetFilters(view, address);
  const passing = view.items.filter((item) => filters.every((filter) => filter.test(item, address[filter.id])));
  if (view.order) passing.sort(view.order);
  return search(view, passing, address.q ?? "");
}

function menu(id, name, options, value = "") {
  const known = !value || options.some(([option]) => String(option) === value);
  const all = [["", `${name}: any`], ...options, ...(known ? [] : [[value, value]])];
  const onchange = (event) => go({ [id]: event.target.value, item: "" });
  return element(`select.${value ? "active" : ""}`, { id: `filter-${id}`, "aria-label": name, onchange },
    all.map(([option, label]) => element("option", { value: option, selected: flag(String(option) === value) }, label)));
}

function checkbox(id, name, value) {
  const onchange = (event) => go({ [id]: event.target.checked ? "yes" : "", item: "" });
  return element(`label.${value ? "active" : ""}`, {},
    element("input", { id: `filter-${id}`, type: "checkbox", checked: flag(value), onchange }), name);
}

// A filter that would change nothing is not offered.
function drawFilters(view, address) {
  const menus = view.filters.filter((filter) => filter.options).map(({ id, name, options }) => {
    const choices = typeof options === "function" ? options(view.items) : options;
    return (choices.length > 1 || address[id]) && menu(id, name, choices, address[id]);
  });
  const boxes = view.filters.filter((filter) => !filter.options).map(({ id, name, test }) => {
    const passing = view.items.filter((item) => test(item)).length;
    return ((passing > 0 && passing < view.items.length) || address[id]) && checkbox(id, name, address[id]);
  });
  const cleared = Object.fromEntries([["q", ""], ...view.filters.map((filter) => [filter.id, ""])]);
  fill(byId("filters"), menus, boxes,
    isNarrowed(view, address) && element("button.plain", { id: "clear", onclick: () => go(cleared) }, "Clear"));
  if (byId("search").value !== (address.q ?? "")) byId("search").value = address.q ?? "";
}

// A whole search is one step in the history.
byId("search").oninput = (event) => go({ q: event.target.value, item: "" }, Boolean(readAddress().q));
