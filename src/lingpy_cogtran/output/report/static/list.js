// A view that is a list, with one item open beside it. Only one page of the list is in the document at a time.

const PAGE = 100;
const list = { view: null, shown: [], current: null };

// Each view has its own order: a column's ID, after a minus if it is descending.
function getSort(view, address) {
  const value = address[`sort-${view.id}`] ?? "";
  const descending = value.startsWith("-");
  return { column: view.columns.find((column) => column.id === value.slice(Number(descending))), descending };
}

function sortItems(items, { column, descending }) {
  if (!column) return items;
  return items.sort((a, b) => {
    const [x, y] = [column.key(a), column.key(b)];
    if (x == null || y == null) return (x == null) - (y == null);
    return (typeof x === "number" ? x - y : collator.compare(x, y)) * (descending ? -1 : 1);
  });
}

function openItem(item, smallStep = false) {
  go({ view: list.view.id, item: list.view.key(item) }, smallStep);
}

// On a narrow screen an open item covers the list, so the arrow keys only move there until Enter is pressed.
function moveInList(steps) {
  const focused = document.activeElement.closest("#rows tbody tr");
  if (focused && !byId("detail").checkVisibility()) {
    return (steps > 0 ? focused.nextElementSibling : focused.previousElementSibling)?.focus();
  }
  const next = list.shown[list.shown.indexOf(list.current) + steps];
  if (!next) return;
  openItem(next, true);
  byId("current-row")?.focus();
}

function drawRow(item, columns) {
  const current = item === list.current;
  const onclick = () => {
    openItem(item);
    byId("current-row")?.focus();
  };
  const onkeydown = (event) => event.key === "Enter" && !current && onclick();
  const attributes = current ? { id: "current-row", tabindex: 0, "aria-current": true } : { tabindex: -1 };
  return element("tr", { ...attributes, onclick, onkeydown },
    columns.map((column) => element(`td.${column.style ?? ""}`, {}, (column.cell ?? column.key)(item))));
}

function drawHeading(view, column, sort) {
  const sorted = column === sort.column;
  const next = !sorted ? column.id : sort.descending ? "" : `-${column.id}`;
  const order = sort.descending ? "descending" : "ascending";
  return element(`th.${column.style === "number" ? "number" : ""}`, { "aria-sort": sorted ? order : undefined },
    element("button", { id: `sort-${column.id}`, onclick: () => go({ [`sort-${view.id}`]: next, item: "" }) }, column.name));
}

function drawPages(page, rows) {
  const [first, total] = [page * PAGE, list.shown.length];
  const turn = (name, to) => element("button.boxed",
    { id: `page-${name}`, disabled: flag(to < 0 || to * PAGE >= total), onclick: () => go({ page: to + 1 }) }, name);
  const nothing = list.view.items.length ? "Nothing matches the search and the filters." : "Nothing to show.";
  fill(byId("pages"),
    total > PAGE && [turn("Previous", page - 1), turn("Next", page + 1)],
    rows.length ? `${count(first + 1)}–${count(first + rows.length)} of ${count(total)}` : nothing);
}

function isInPane(row) {
  const [box, pane] = [row?.getBoundingClientRect(), byId("rows").parentNode.getBoundingClientRect()];
  return Boolean(box) && box.bottom > pane.top && box.top < pane.bottom + box.height;
}

// A row that is far off comes to the middle, and one at the edge moves no more than it must.
function showCurrentRow() {
  const [row, pane] = [byId("current-row"), byId("rows").parentNode];
  if (!row || pane.scrollHeight <= pane.clientHeight) return;
  if (isInPane(row)) row.scrollIntoView({ block: "nearest" });
  else pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
}

function drawList(view, address, whole) {
  const sort = getSort(view, address);
  const shown = sortItems(narrow(view, address), sort);
  const asked = address.item && view.items.find((item) => view.key(item) === address.item);
  const current = address.item ? asked : shown[0];
  const moved = view.id !== list.view?.id || (current && view.key(current)) !== list.key;
  const fresh = moved || current !== list.current;
  Object.assign(list, { view, shown, current, key: current && view.key(current) });

  const wanted = address.page ? address.page - 1 : Math.floor(shown.indexOf(current) / PAGE);
  const page = wanted * PAGE < shown.length ? Math.max(0, wanted) : 0;
  const rows = whole ? shown : shown.slice(page * PAGE, (page + 1) * PAGE);
  const columns = view.columns.filter((column) => column.when?.(view.items) ?? true);
  const wasInSight = isInPane(byId("current-row"));
  drawFilters(view, address);
  fill(byId("lead"), view.lead);
  fill(byId("rows"),
    element("thead", {}, element("tr", {}, columns.map((column) => drawHeading(view, column, sort)))),
    element("tbody", {}, rows.map((item) => drawRow(item, columns))));
  drawPages(page, rows);
  if (page !== list.page) byId("rows").parentNode.scrollTop = 0;
  if (moved || wasInSight) showCurrentRow();
  list.page = page;

  byId("entries").classList.toggle("item-open", Boolean(address.item));
  fill(byId("outside"), current && !shown.includes(current) && "The search or the filters leave this out of the list.");
  const missing = address.item && element("p", {}, `There is no ‘${address.item}’ in this view.`);
  if (fresh || !current) fill(byId("item"), current ? view.detail(current) : missing);
  if (moved) byId("detail").scrollTop = 0;
  if (current) view.settle?.(current, address);
}

byId("close").onclick = () => {
  const item = list.current;
  go({ item: "", page: list.page + 1 });
  byId("rows").tBodies[0].rows[list.shown.indexOf(item) % PAGE]?.focus();
};
byId("rows").onkeydown = (event) => {
  const opensCurrent = event.key === "Enter" && event.target.id === "current-row" && !byId("detail").checkVisibility();
  if (opensCurrent) {
    event.stopPropagation();
    openItem(list.current);
  }
};
