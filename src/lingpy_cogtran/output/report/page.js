// The views, and the start.

const listed = entries.filter((entry) => !entry.unlisted);
const bySureness = (a, b) => (b.score ?? b.probability) - (a.score ?? a.probability);
const VIEWS = [
  { name: { reconstruct: "Cognate sets", predict: "Predictions", check: "Words" }[data.task], entries: listed,
    lead: data.task === "check" ? "The most suspect first. Sounds that break the pattern are bold." : "" },
  { name: "Disagreements", entries: entries.filter((entry) => entry.differs).sort(bySureness),
    lead: "Where a prediction, made without the dataset’s own form, differs from it. The clearest cases come first." },
  { name: "To do by hand", entries: listed.filter((entry) => entry.lesson).sort((a, b) => a.lesson - b.lesson), optional: true,
    lead: "The sets whose proto-forms would teach the model most, in that order. Add them to the dataset and run again." },
  { name: "Correspondences", section: "correspondences" },
  { name: "What was read", section: "reading" },
].filter((view) => !view.optional || view.entries.length);

function openView(view, entry) {
  fill(byId("tabs"), VIEWS.map((other) =>
    element("button", { "aria-current": other === view, onclick: () => openView(other).focus() },
      other.name, other.entries && element("small", {}, ` ${count(other.entries.length)}`))));
  for (const section of document.querySelectorAll("section")) {
    section.classList.toggle("open", section.id === (view.section ?? "entries"));
  }
  if (view.entries) openList(view, entry);
  if (view.section === "correspondences") drawMatrix(table.page);
  return byId("tabs").children[VIEWS.indexOf(view)];
}

function openEntry(entry) {
  openView(VIEWS[entry.unlisted ? 1 : 0], entry);
  select(entry);
}

byId("search").oninput = byId("filter").onchange = () => updateList(null);
addEventListener("beforeprint", () => { drawList(true); drawMatrix(table.page, true); });
addEventListener("afterprint", () => { drawList(); drawMatrix(table.page); });
openView(VIEWS[0]);
