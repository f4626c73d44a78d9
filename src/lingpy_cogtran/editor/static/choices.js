// What a linguist can do with the open set.

let typed = null; // the field for a form of one's own. It lasts while its set is open, so that an update loses no typing.

function chooseForm(entry, sounds) {
  const change = { action: "proto-form", set: entry.set.id, value: sounds, model: entry.word };
  if (entry.decision && entry.given?.word === sounds) return Promise.resolve(true);
  return decide([change], [entry.set.id]);
}

const chooseAnswer = (entry, rank) => entry.answers[rank]?.[0] && chooseForm(entry, entry.answers[rank][0]);

function getTypedField(entry) {
  if (typed?.key !== entry.key) {
    const commit = async (sounds) => {
      if (await chooseForm(sets.get(entry.set.id)?.entries[0] ?? entry, sounds)) field.input.value = "";
      else field.input.focus();
    };
    const onEnter = () => {
      field.input.blur();
      byId("current-row")?.focus({ preventScroll: true });
    };
    const field = ipaField({ id: "own-form", label: "Your own form (t)", language: entry.target, commit, onEnter });
    typed = { key: entry.key, field };
  }
  return typed.field;
}

// The field starts with the present form, selected: typing replaces it, and an arrow key begins to correct it.
function typeForm(entry) {
  const { input } = getTypedField(entry);
  input.value ||= (entry.given ?? entry).word;
  input.focus();
  input.select();
}

// The headline of a decided set is the linguist's form.
const drawOwnWord = (entry) => entry.decision && entry.given
  && [element("span.ipa.word", {}, STAR + entry.given.word), element("small", {}, "yours")];

function drawDecided(entry) {
  const { number, changes: [{ value, model }] } = entry.decision;
  return element("p.decided", {}, "✓ Your form is ", element("b.ipa", {}, STAR + (entry.given?.word ?? value)), ". ",
    model && (model === value ? "The model had it. " : ["The model had ", element("span.ipa", {}, STAR + model), ". "]),
    element("button.plain", { onclick: () => setUndone(number, true) }, "Undo"));
}

function drawChoices(entry) {
  const answers = entry.answers.map(([word, p], rank) => word && element(`button.boxed.${rank ? "" : "main"}`,
    { id: `answer-${rank + 1}`, "aria-pressed": Boolean(entry.decision) && entry.given?.word === word, onclick: () => chooseAnswer(entry, rank) },
    rank === 0 && "Accept ", element("span.ipa", {}, STAR + word), " ", element("small", {}, percent(p)), element("kbd", {}, rank ? rank + 1 : "a")));
  return element("div.choices", {},
    entry.decision && drawDecided(entry),
    entry.was !== undefined && element("p.changed", {}, "The last decision changed this from ", element("span.ipa", {}, STAR + entry.was), "."),
    bench.notes.has(entry.set.id) && element("p.note", {}, "Note: ", bench.notes.get(entry.set.id)),
    element("div.line.screen", {}, answers),
    element("div.line.screen", {}, getTypedField(entry),
      COMMANDS.filter((command) => command.ofSet && command.name).map(({ name, key, run }) =>
        action(name, key, () => run(entry), { id: `command-${name}` }))));
}
