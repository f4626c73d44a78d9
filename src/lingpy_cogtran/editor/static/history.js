// The decisions so far: undoing them, and the view that lists them.

const undoneHere = []; // numbers, for redoing
const stands = (decision) => !decision.undone && !decision.misfit;
const MOVES = ["move", "split", "merge"];

// The last proto-form that stands in each set.
function findProtoForms() {
  const chosen = bench.decisions.filter((decision) => stands(decision) && decision.changes[0].action === "proto-form");
  return new Map(chosen.map((decision) => [decision.changes[0].set, decision]));
}

async function setUndone(number, undone) {
  const decision = bench.decisions.find((other) => other.number === number);
  const { action, set, value } = decision.changes[0];
  const inEntries = list.view?.isOfEntries && byId("entries").classList.contains("open");
  const open = !undone && action === "merge" ? value : set;
  const done = await decide([{ action: undone ? "undo" : "redo", value: String(number) }],
    [set, MOVES.includes(action) && value, list.current?.set?.id], () => inEntries && sets.has(open) && open);
  if (done) say([undone ? "Undone: " : "Redone: ", describeDecision(decision)]);
  if (done && undone) undoneHere.push(number);
}

// These wait their turn, so that two quick keys undo two decisions.
let undoing = Promise.resolve();
function turnBack(findNumber, undone) {
  undoing = undoing.then(finishQueue).then(() => findNumber() && setUndone(findNumber(), undone));
}
const findLastStanding = () => bench.decisions.findLast(stands)?.number;
const findLastUndone = () => undoneHere.findLast((number) => bench.decisions.some((d) => d.number === number && d.undone));
const undo = () => turnBack(findLastStanding, true);
const redo = () => turnBack(findLastUndone, false);

function describeDecision({ changes }) {
  const { action, language, word, form, value = "" } = changes[0];
  const ipa = (text) => element("span.ipa", {}, text);
  const subject = changes.length > 1 ? counted(changes.length, "word") : [languageName(language), " ", ipa(word)];
  const is = value === "yes" ? " is " : " is not ";
  return {
    "proto-form": ["proto-form ", ipa(STAR + value)],
    rename: ["renamed ", ipa(STAR + word), " to ", ipa(STAR + value)],
    loan: [subject, is, "a loan"],
    doubtful: [subject, is, "doubtful"],
    sounds: [subject, " corrected to ", ipa(value)],
    alignment: ["aligned ", subject],
    move: [subject, ` moved to set ${value}`],
    split: [subject, ` split off as set ${value}`],
    merge: `merged into set ${value}`,
    note: ["note", form && [" on ", subject], `: ${value || "removed"}`],
  }[action];
}

function drawDecision(decision) {
  const { number, undone, misfit, changes } = decision;
  const { set, time, witnesses, model } = changes[0];
  return [
    element("h2", {}, `${number}. `, describeDecision(decision)),
    misfit && element("p.message.problem", {}, `This is not applied, as ${misfit}. Decide it anew, or undo it to end the warning.`),
    facts([
      set && ["Set", misfit ? set : setLink(set)],
      time && ["Made", time],
      model && ["The model had", element("span.ipa", {}, STAR + model)],
      witnesses && [set ? "The set had" : "Forms with it", element("span.ipa", {}, witnesses)],
      ["Kept in", bench.file],
    ]),
    changes.length > 1 && grid(["Language", "Word", "Now"],
      changes.map((change) => [languageName(change.language), change.word, change.value]), ["", "ipa", "ipa"]),
    element("div.line", {}, action(undone ? "Redo this" : "Undo this", "", () => setUndone(number, !undone), { id: "undo-this" })),
  ];
}

function addHistory() {
  const state = (decision) => (decision.undone ? "undone" : decision.misfit ? "does not fit" : "");
  const set = (decision) => decision.changes[0].set ?? "";
  addView({
    id: "decisions", name: "Decisions", lead: "The newest first. Any of them can be undone.",
    items: [...bench.decisions].reverse(),
    key: (decision) => String(decision.number),
    columns: [
      { id: "number", name: "Number", key: (decision) => decision.number },
      { id: "set", name: "Set", key: set },
      { id: "action", name: "Decision", key: (decision) => decision.changes[0].action, cell: describeDecision },
      { id: "state", name: "State", key: state, cell: (decision) => state(decision) && tag(state(decision)) },
    ],
    filters: [{ id: "misfit", name: "Does not fit", test: (decision) => decision.misfit }],
    text: (decision) => [sets.get(set(decision))?.concept, ...decision.changes.flatMap((c) => [c.set, c.action, c.language, c.word, c.value])],
    detail: drawDecision,
  });
}
