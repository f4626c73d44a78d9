// The small dialogs: choosing a set, a note, renaming a sound, and the keys.

const SUGGESTIONS = 12; // sets offered for a move or a merge

// A button with the key that does the same.
function action(name, key, onclick, attributes = {}) {
  return element("button.boxed", { type: "button", onclick, ...attributes }, name, key && element("kbd", {}, key));
}

// Escape closes it, and the keys work on the list again.
function openDialog(title, ...content) {
  const dialog = element("dialog", { "aria-label": title },
    element("h2", {}, title), element("p.message", { role: "alert" }), content,
    action("Close", "Esc", () => dialog.dismiss(), { class: "boxed corner" }));
  dialog.dismiss = dialog.oncancel = () => { // at once: the close event comes too late for the next key
    dialog.close();
    dialog.remove();
    if (!document.querySelector("dialog")) byId("current-row")?.focus({ preventScroll: true });
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

const closeIfDone = (dialog) => (done) => done && dialog.dismiss();
const nameSet = (set) => `set ${set.id}${set.concept && ` ‘${set.concept}’`}`;

// Before anything is typed: the sets with the same meaning, and then those whose forms look most alike.
function suggestSets(entry, others) {
  const pairs = (word) => `# ${word} #`.split(" ").map((sound, i, all) => sound + all[i + 1]).slice(0, -1);
  const ours = new Set(pairs(entry.word));
  const concepts = entry.set.concept.split("; ").filter((concept) => concept && concept !== "…");
  const closeness = (other) => {
    const theirs = pairs(other.word);
    const sameMeaning = other.set.concept.split("; ").some((concept) => concepts.includes(concept));
    return sameMeaning / 2 + theirs.filter((pair) => ours.has(pair)).length / Math.max(ours.size, theirs.length);
  };
  return others.map((other) => [closeness(other), other]).sort((a, b) => b[0] - a[0]).map(([, other]) => other);
}

function chooseSet(title, entry, choose) {
  const view = findView("entries");
  const others = view.items.filter((other) => other.key !== entry.key);
  const found = element("div.found");
  const offer = (other) => element("button", { onclick: () => choose(other.set.id).then(closeIfDone(dialog)) },
    element("span", {}, `${other.set.id} ${other.set.concept}`),
    element("span.ipa", {}, STAR + (other.given ?? other).word), element("small", {}, counted(other.witnesses, "language")));
  const draw = () => fill(found,
    (input.value ? search(view, others, input.value) : suggestSets(entry, others)).slice(0, SUGGESTIONS).map(offer));
  const input = element("input", { type: "text", placeholder: "Search a concept, set or word", "aria-label": "Search", oninput: draw });
  const dialog = openDialog(title, input, found);
  dialog.onkeydown = (event) => {
    const stops = [input, ...found.children];
    const next = stops[stops.indexOf(event.target) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (next || (event.key === "Enter" && event.target === input)) event.preventDefault();
    if (next) next.focus();
    else if (event.key === "Enter" && event.target === input && input.value) found.firstChild?.click();
  };
  draw();
}

function mergeSet(entry) {
  chooseSet(`Merge ${nameSet(entry.set)} into …`, entry,
    (other) => decide([{ action: "merge", set: entry.set.id, value: other }], [entry.set.id, other], () => other));
}

function editNote(entry) {
  const id = entry.set.id;
  const input = element("input", { type: "text", value: bench.notes.get(id) ?? "", "aria-label": "Note" });
  const onsubmit = (event) => {
    event.preventDefault();
    decide([{ action: "note", set: id, value: input.value }], []).then(closeIfDone(dialog));
  };
  const dialog = openDialog(`A note on ${nameSet(entry.set)}`,
    element("form.line", { onsubmit }, input, action("Save", "Enter", null, { type: "submit" })));
  input.select();
}

function renameSound() {
  const language = entries[0].target;
  const known = countSounds(language);
  const chosen = byId("item").querySelector(".predicted .chosen")?.textContent;
  const old = element("select.ipa", { "aria-label": "The sound" }, known.map(([sound, n]) =>
    element("option", { value: sound, selected: flag(sound === chosen) }, `${sound} (${count(n)})`)));
  const commit = (value) => value && value !== old.value
    && decide([{ action: "rename", word: old.value, value }], [list.current?.set?.id]).then(closeIfDone(dialog));
  const field = ipaField({ id: "new-name", label: "Its new name", language, commit, single: true });
  const dialog = openDialog("Rename a proto-sound",
    element("p.hint", {}, "In the given, decided and computed forms alike. A name that is in use merges the two sounds."),
    element("div.line.roomy", {}, old, "→", field, action("Rename", "Enter", field.submit)));
}

function showKeys() {
  openDialog("Keys", facts([
    ["↑ ↓", "Go through the list"], ["/", "Search"], ["2 to 5", "Choose an alternative"],
    ...COMMANDS.map(({ key, help }) => [key, help]), ["\\", "In a field for sounds: change the last letter, as n to ŋ, or : to ː"], ["Esc", "Leave a field or a dialog"],
  ].map(([key, help]) => [element("kbd", {}, key), help])));
}
