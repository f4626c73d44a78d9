// The words of a set: their sounds, marks and notes, and moving them to another set.

const fetchWords = (entry) => inTurn(async () => (await ask("words", { set: entry.set.id, seen: bench.version })).words);
const changeOf = (entry, word, action, value) => ({ action, set: entry.set.id, form: word.form, morpheme: word.morpheme, value });

function drawWord(entry, word, chosen) {
  const name = `${languageName(word.language)} ${word.sounds}`;
  const row = element("tr");
  const save = async (action, value) => {
    const done = await decide([changeOf(entry, word, action, value)], [entry.set.id]);
    if (done) fill(row.lastChild, "✓ saved");
    return done;
  };
  const mark = (action) => element("input", { type: "checkbox", checked: flag(word[action]), "aria-label": `${action}: ${name}`,
    onchange: async ({ target }) => {
      const wanted = target.checked;
      if (!(await save(action, wanted ? "yes" : "no"))) target.checked = !wanted;
    } });
  const correct = async (sounds) => {
    const before = word.sounds;
    field.input.value = word.sounds = sounds;
    if (sounds !== before && !(await save("sounds", sounds))) word.sounds = before;
  };
  const field = ipaField({ label: `sounds: ${name}`, language: word.language, value: word.sounds, commit: correct });
  field.input.onblur = () => field.input.value !== word.sounds && document.hasFocus() && field.submit();
  const choose = ({ target }) => (target.checked ? chosen.add(word) : chosen.delete(word));
  return fill(row, [
    element("label", {}, element("input", { type: "checkbox", "aria-label": `choose: ${name}`, onchange: choose }), languageName(word.language)),
    [word.concept, word.whole !== word.sounds && element("small.ipa", {}, ` in ${word.whole}`)],
    field, mark("loan"), mark("doubtful"),
    element("input", { type: "text", value: word.note, "aria-label": `note: ${name}`, onchange: ({ target }) => save("note", target.value) }),
    "",
  ].map((cell) => element("td", {}, cell)));
}

// Up and down stay in the same column.
function moveBetweenWords(event) {
  const cell = event.target.closest("td");
  const row = { ArrowDown: cell.parentNode.nextSibling, ArrowUp: cell.parentNode.previousSibling }[event.key];
  if (!row) return;
  event.preventDefault();
  row.cells[cell.cellIndex].querySelector("input").focus();
}

// `language` is that of the word to start with.
async function editWords(entry, language) {
  const words = await fetchWords(entry);
  if (!words) return;
  const chosen = new Set();
  const changes = (action, value) => [...chosen].map((word) => changeOf(entry, word, action, value));
  const move = () => chooseSet(`Move ${counted(chosen.size, "word")} to …`, entry, async (other) => {
    const done = await decide(changes("move", other), [entry.set.id, other], () => chosen.size === words.length && other);
    if (done) dialog.dismiss();
    return done;
  });
  const split = () => (chosen.size === words.length
    ? say("Leave at least one word in this set.", true)
    : decide(changes("split", ""), [entry.set.id], (decision) => decision.changes[0].value).then(closeIfDone(dialog)));
  const withChosen = (work) => () => (chosen.size ? work() : say("First tick the words, on the left.", true));
  const [onMove, onSplit] = [withChosen(move), withChosen(split)];
  const rows = words.map((word) => drawWord(entry, word, chosen));
  const dialog = openDialog(`The words of ${nameSet(entry.set)}`,
    element("div.tall", {}, element("table.words", {},
      element("thead", {}, element("tr", {}, ["Language", "Concept", "Sounds", "Loan", "Doubtful", "Note", ""].map((name) => element("th", {}, name)))),
      element("tbody", { onkeydown: moveBetweenWords }, rows))),
    element("div.line", {}, "The ticked words:", action("Move to another set", "m", onMove), action("Split off as a new set", "s", onSplit)));
  dialog.onkeydown = (event) => {
    const work = { m: onMove, s: onSplit }[event.key];
    if (!work || hasModifier(event) || event.target.matches("input:not([type=checkbox])")) return;
    event.preventDefault();
    work();
  };
  rows[Math.max(0, words.findIndex((word) => word.language === language))]?.querySelector("input").focus();
}
