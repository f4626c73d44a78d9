// The views, the head of the page, and the start.

const WARNINGS = 3; // shown at the top. The view "What was read" has all.
const extensions = new Map();
const lastItems = new Map(); // that were open in each view
let views = [];

// An extension's `setUp` gets its data, and may call `addView` or add to `entryView`.
const extend = (name, setUp) => extensions.set(name, setUp);
const addView = (view) => views.push({ columns: [], filters: [], text: () => [], ...view });
const findView = (id) => views.find((view) => view.id === id) ?? views[0];

function show(packed) {
  unpack(packed);
  views = [];
  entryView = createEntryView();
  for (const [name, setUp] of extensions) if (name in data.extensions) setUp(data.extensions[name]);
  views = [
    ...views.filter((view) => view.first),
    ...listEntryViews(),
    ...views.filter((view) => !view.first),
    ...(data.correspondences ? [{ id: "correspondences", name: "Correspondences", section: "correspondences" }] : []),
    { id: "reading", name: "What was read", section: "reading" },
  ];
  drawHead();
  drawReading();
  render();
}

function drawHead() {
  const [first, ...more] = data.summary;
  const hidden = data.warnings.length - WARNINGS;
  fill(byId("title"), data.title, " ", element("small", {}, data.dataset));
  fill(byId("figures"), data.figures.map(([value, name]) => element("div", {}, element("b", {}, value), name)));
  fill(byId("summary"), element("summary", {}, first), more.map((text) => element("p", {}, text)));
  fill(byId("warnings"), data.warnings.slice(0, WARNINGS).map((text) => element("p", {}, text)),
    hidden > 0 && element("p", {}, link({ view: "reading" }, counted(hidden, "more warning"))));
}

function drawReading() {
  const items = (texts) => element("ul", {}, texts.map((text) => element("li", {}, text)));
  const legend = data.legend.map(([colour, name]) => element("span", { style: `background:${colour}` }, name));
  fill(byId("reading"),
    element("h2", {}, "What was read"), items([...new Set([...data.notes, ...data.warnings])]),
    element("h2", {}, "What was left out"), items(data.omissions),
    element("h2", {}, "Sound classes"), element("p", { id: "legend" }, legend),
    element("p.hint", {}, `Computed by ${data.provenance}.`));
}

function drawTab(view, open, address) {
  const narrowed = view.items?.length > 0 && isNarrowed(view, address) && `${count(narrow(view, address).length)} of `;
  const tab = link({ view: view.id, item: lastItems.get(view.id) ?? "" },
    view.name, view.items && element("small", {}, " ", narrowed, count(view.items.length)));
  tab.id = `tab-${view.id}`;
  tab.setAttribute("aria-current", open);
  return tab;
}

// Draw what the address asks for. `whole` is for print: all rows, and the correspondences too.
function render(whole = false) {
  const address = readAddress();
  const view = findView(address.view);
  const focused = document.activeElement;
  lastItems.set(view.id, address.item);
  document.title = [address.item, view.name, `${data.dataset}: ${data.title}`].filter(Boolean).join(" · ");
  fill(byId("tabs"), views.map((other) => drawTab(other, other === view, address)));
  const section = view.section ?? (view.items ? "entries" : "other");
  for (const node of document.querySelectorAll("section")) node.classList.toggle("open", node.id === section);
  if (view.items) drawList(view, address, whole);
  if (view.draw) fill(byId("other"), view.draw(address));
  if (section === "correspondences" || (whole && data.correspondences)) drawCorrespondences(address, whole);
  if (document.activeElement === document.body && focused.id) byId(focused.id)?.focus({ preventScroll: true });
}

const isTyping = (event) => event.target.matches("input:not([type=checkbox]), select, textarea, dialog *");
const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

function onKey(event) {
  const inList = byId("entries").classList.contains("open");
  const fromSearch = event.target.id === "search" && event.key === "ArrowDown";
  if (!inList || hasModifier(event) || (isTyping(event) && !fromSearch)) return;
  const action = {
    ArrowDown: () => (fromSearch ? byId("current-row")?.focus() : moveInList(1)),
    ArrowUp: () => moveInList(-1),
    "/": () => byId("search").select(),
    Escape: () => byId("close").checkVisibility() && byId("close").click(),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function start() {
  addEventListener("keydown", onKey);
  addEventListener("popstate", () => render());
  addEventListener("beforeprint", () => {
    byId("summary").open = true;
    render(true);
  });
  addEventListener("afterprint", () => render());
  show(JSON.parse(byId("data").textContent));
}
