// Correct an alignment by putting gaps in and taking them out.

// The rows at one length, without the columns that have only gaps.
function evenRows(rows) {
  const width = Math.max(...rows.map((row) => row.length));
  const kept = [...Array(width).keys()].filter((column) => rows.some((row) => (row[column] ?? GAP) !== GAP));
  return rows.map((row) => kept.map((column) => row[column] ?? GAP));
}

// Words with the same row are edited together.
function groupRows(words) {
  const groups = new Map();
  evenRows(words.map((word) => word.row)).forEach((sounds, i) => {
    const look = sounds.join(" ");
    if (!groups.has(look)) groups.set(look, { sounds, words: [] });
    groups.get(look).words.push(words[i]);
  });
  return [...groups.values()];
}

async function editAlignment(entry) {
  const words = await fetchWords(entry);
  if (!words?.length) return;
  const groups = groupRows(words);
  const cursor = { row: 0, column: 0 };
  const box = element("div.tall", { id: "gaps", tabindex: 0, "aria-label": "The alignment" });
  const within = (value, size) => Math.max(0, Math.min(size - 1, value));
  const sounds = () => groups[cursor.row].sounds;
  const insert = () => sounds().splice(cursor.column++, 0, GAP);
  const remove = (column) => sounds()[column] === GAP && sounds().splice(column, 1);

  const draw = () => {
    const width = Math.max(...groups.map((group) => 1 + group.sounds.findLastIndex((sound) => sound !== GAP)));
    for (const group of groups) group.sounds = Array.from({ length: width }, (_, i) => group.sounds[i] ?? GAP);
    Object.assign(cursor, { row: within(cursor.row, groups.length), column: within(cursor.column, width) });
    fill(box, alignment(groups.map((group, row) => ({
      name: languageName(group.words[0].language) + (group.words.length > 1 ? ` and ${group.words.length - 1} more` : ""),
      sounds: group.sounds,
      classOf: (column) => (row === cursor.row && column === cursor.column ? "cursor" : ""),
    }))));
    box.querySelector(".cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  const save = () => {
    const rows = evenRows(groups.map((group) => group.sounds));
    const changes = groups.flatMap((group, i) => group.words.map((word) => changeOf(entry, word, "alignment", rows[i].join(" "))));
    decide(changes, [entry.set.id]).then(closeIfDone(dialog));
  };

  box.onclick = ({ target }) => {
    if (!target.dataset.column) return;
    Object.assign(cursor, { row: [...box.querySelectorAll("tr")].indexOf(target.parentNode), column: Number(target.dataset.column) });
    if (!remove(cursor.column)) insert();
    draw();
  };
  box.onkeydown = (event) => {
    const work = {
      ArrowUp: () => cursor.row--, ArrowDown: () => cursor.row++, ArrowLeft: () => cursor.column--, ArrowRight: () => cursor.column++,
      " ": insert, "-": insert, Delete: () => remove(cursor.column), Backspace: () => remove(cursor.column - 1) && cursor.column--,
      Enter: save,
    }[event.key];
    if (!work) return;
    event.preventDefault();
    work();
    draw();
  };
  const dialog = openDialog(`The alignment of ${nameSet(entry.set)}`,
    element("p.hint", {}, "Click a sound to put a gap before it, and a gap to take it out. Or use the arrows, Space, Backspace and Delete."),
    box, element("div.line", {}, action("Save", "Enter", save)));
  draw();
  box.focus();
}
