// What turns the report into the workbench: a toolbar, keys, and marks in the list.

const COMMANDS = [
  { key: "n", name: "Next", help: "Open the set that would teach the model most", run: openNext },
  { key: "a", help: "Accept the reconstruction", ofSet: true, run: (entry) => chooseAnswer(entry, 0) },
  { key: "t", help: "Type a proto-form", ofSet: true, run: typeForm },
  { key: "w", name: "Words", help: "Correct, mark, move or split off words", ofSet: true, run: (entry) => editWords(entry) },
  { key: "g", name: "Align", help: "Correct the alignment", ofSet: true, run: editAlignment },
  { key: "m", name: "Merge", help: "Merge the set into another", ofSet: true, run: mergeSet },
  { key: "c", name: "Note", help: "Write a note on the set", ofSet: true, run: editNote },
  { key: "u", name: "Undo", help: "Undo the last decision", run: undo, possible: findLastStanding },
  { key: "y", name: "Redo", help: "Redo it", run: redo, possible: findLastUndone },
  { key: "r", name: "Rename a sound", help: "Rename a proto-sound everywhere", run: renameSound },
  { key: "o", name: "Write the outputs", help: "Write what cogtran.reconstruct writes", run: writeOutputs },
  { key: "?", name: "Keys", help: "Show this list", run: showKeys },
];
const offered = new Set(); // the sets that Next has opened. One that was passed over comes again only at the end.

// A passing message, in the open dialog or under the toolbar.
function say(message, isProblem = false) {
  const place = [...document.querySelectorAll("dialog[open] .message")].at(-1);
  fill(place && isProblem ? place : byId("message"), message).classList.toggle("problem", isProblem);
  if (place && !isProblem) fill(place);
}

function openSet(id) {
  const here = findView(readAddress().view);
  go({ view: here.isOfEntries && here.items.some((entry) => entry.key === id) ? here.id : "entries", item: id });
}

function openNext() {
  const waiting = entries.filter((entry) => entry.lesson && !entry.given).sort((a, b) => a.lesson - b.lesson);
  if (waiting.every((entry) => offered.has(entry.key))) offered.clear();
  const next = waiting.find((entry) => !offered.has(entry.key));
  if (!next) return say("Every set with several witnesses has a proto-form. The view ‘Disagreements’ has those worth a second look.");
  offered.add(next.key);
  say("");
  openSet(next.key);
  byId("current-row")?.focus();
}

async function writeOutputs() {
  await finishQueue();
  say("Writing the outputs …");
  await ask("write", {}, {}).then(({ folder }) => say(`The outputs are in ${folder}.`), (error) => say(error.message, true));
}

function describeProgress() {
  const changed = entries.filter((entry) => entry.was !== undefined).length;
  if (bench.problem) return element("span.problem", {}, bench.problem);
  if (bench.busy) return element("span.busy", {}, "Saved. The other forms follow …");
  if (changed) return link({ view: "entries", changed: "yes", q: "" }, `${counted(changed, "form")} changed`);
  return bench.decisions.length > 0 && "All saved.";
}

function drawToolbar() {
  const forms = [...findProtoForms().values()].map((decision) => decision.changes[0]).filter((change) => change.model);
  const hits = forms.filter((change) => change.model === change.value).length;
  const progress = element("span", {}, describeProgress());
  for (const { name, possible } of COMMANDS) if (possible) byId(`command-${name}`).disabled = !possible();
  fill(byId("counter"), forms.length > 0 && ["The model had ", element("b", {}, `${hits} of ${forms.length}`), " of your forms."]);
  if (progress.textContent !== byId("progress").textContent) fill(byId("progress"), progress);
  byId("toolbar").setAttribute("aria-busy", bench.busy || !bench.version);
}

function onCommandKey(event) {
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape" && isTyping(event)) return event.target.blur();
  const key = (event.ctrlKey || event.metaKey) && event.key === "z" ? "u" : !hasModifier(event) && event.key;
  const rank = /^[1-5]$/.test(key) && { ofSet: true, run: (entry) => chooseAnswer(entry, key - 1) };
  const command = rank || COMMANDS.find((other) => other.key === key);
  const entry = list.view?.isOfEntries && byId("item").checkVisibility() && list.current;
  if (!command || isTyping(event) || event.repeat || (command.ofSet && !entry)) return;
  event.preventDefault();
  command.run(entry);
}

function startWorkbench() {
  bench.report = data;
  const buttons = COMMANDS.filter((command) => !command.ofSet).map(({ name, key, run }) =>
    action(name, key, run, { id: `command-${name}`, class: key === "n" ? "boxed main" : "boxed" }));
  byId("tabs").before(element("div.screen", { id: "toolbar" },
    element("div.line", {}, buttons, element("span", { id: "progress", role: "status" }), element("span", { id: "counter" })),
    element("p.message", { id: "message", role: "alert", onclick: () => say("") })));
  addEventListener("keydown", onCommandKey);
  byId("item").addEventListener("click", ({ target }) => {
    const language = target.closest(".sister")?.contains(target.closest("th")) && target.closest("th").firstChild.title;
    if (language && list.view?.isOfEntries) editWords(list.current, language);
  });
  keepUp();
}

extend("workbench", ({ was }) => {
  if (!bench.report) startWorkbench();
  const [decided, before] = [findProtoForms(), new Map(was)];
  for (const entry of entries) {
    Object.assign(entry, { decision: decided.get(entry.key), was: entry.given ? undefined : before.get(entry.key) });
  }
  const [answer, given] = ["answer", "given"].map((id) => entryView.columns.find((column) => column.id === id));
  const changedTag = (entry) => element("span.tag.changed", { title: `It was ${STAR}${entry.was}` }, "changed");
  answer.cell = (entry) => [spellAnswer(entry), entry.was !== undefined && changedTag(entry)];
  given.cell = (entry) => [entry.decision && element("span.tick", { title: "Your decision" }, "✓ "), drawGivenCell(entry)];
  entryView.filters.push(
    { id: "changed", name: "Changed", test: (entry) => entry.was !== undefined },
    { id: "decided", name: "Decided", test: (entry) => entry.decision },
    { id: "noted", name: "With a note", test: (entry) => bench.notes.has(entry.key) });
  Object.assign(entryView, { drawChoices, drawWord: drawOwnWord, isOfEntries: true });
  addHistory();
  drawToolbar();
});
