// The talk with the server. A decision is shown only once the server has it on disk.

const IDLE = 1500; // milliseconds between looks at what other tabs have done
const TOKEN = new URLSearchParams(location.search).get("token");
const STOPPED = "The workbench does not answer. What it has confirmed is saved. Start it again, and open its new address.";

const bench = {
  version: null, // of the decisions that this tab has seen
  decisions: [],
  notes: new Map(), // on sets
  report: null, // the last that the server made of the whole family
  table: null, // of correspondences, which follows the report
  previews: new Map(), // sets that have been decided on since
  busy: false,
  problem: null, // that lasts
  queue: Promise.resolve(),
  wake: () => {},
};

// Everything that was asked for so far is done. Work in the queue may add more.
async function finishQueue() {
  for (let last = null; last !== bench.queue;) await (last = bench.queue);
}

async function ask(path, query = {}, body = undefined) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${path}?${new URLSearchParams({ ...query, token: TOKEN })}`, post)
    .catch(() => Promise.reject(new Error(STOPPED)));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// One thing at a time, so that each decision builds on the one before. A failure is shown, and gives null.
function inTurn(work) {
  bench.queue = bench.queue.then(work).catch((error) => {
    say(error.message, true);
    bench.wake();
    return null;
  });
  return bench.queue;
}

function takeDecisions({ version, decisions, notes, file }) {
  Object.assign(bench, { version, decisions, notes: new Map(notes), file });
}

// The last report, with the previews in the place of their sets.
function showLatest() {
  const { report } = bench;
  const allSets = new Map(report.sets.map((set) => [set.id, set]));
  const allEntries = new Map(report.entries.map((entry) => [entry.set, entry]));
  const previews = [...bench.previews.values()];
  for (const { id, set, entry } of previews) {
    allSets.set(id, set);
    allEntries.set(id, entry);
  }
  show({
    ...report,
    correspondences: bench.table,
    sets: [...allSets.values()].filter(Boolean),
    entries: [...allEntries.values()].filter(Boolean),
    colours: [...report.colours, ...previews.flatMap((preview) => preview.colours)],
  });
}

// `shown` are the sets to be answered at once. `open` tells from the new decision which set to open, if another.
function decide(changes, shown, open = () => null) {
  const current = list.current?.set?.id;
  return inTurn(async () => {
    const answer = await ask("decide", {}, { changes, seen: bench.version, show: shown.filter(Boolean) });
    takeDecisions(answer);
    for (const preview of answer.previews) bench.previews.set(preview.id, preview);
    bench.busy = true;
    say("");
    showLatest();
    const item = open(bench.decisions.at(-1));
    if (item) openSet(item);
    else if (current && list.view?.isOfEntries && !readAddress().item) go({ item: current }, true);
    bench.wake();
    return answer;
  });
}

async function catchUp() {
  const seen = bench.version;
  const status = await ask("status", { seen });
  const stale = status.edition !== bench.report.extensions.workbench.version;
  const report = stale ? await ask("report") : bench.report;
  await finishQueue();
  if (bench.version !== seen) return; // this tab has decided meanwhile, so the status is old
  if (status.version) takeDecisions(status);
  const settled = report.extensions.workbench.version === bench.version && bench.previews.size > 0;
  if (settled) bench.previews.clear();
  Object.assign(bench, { report, busy: status.busy, problem: status.error && `The forms could not be made anew. ${status.error}` });
  if (stale || settled || status.version) showLatest();
}

async function fetchTable() {
  const edition = bench.report.extensions.workbench.version;
  if (bench.busy || bench.table?.edition === edition) return;
  data.correspondences = bench.table = { ...(await ask("correspondences")), edition };
  if (findView("correspondences").section) render();
  else showLatest();
}

async function keepUp() {
  for (;;) {
    const pause = new Promise((resolve) => {
      bench.wake = resolve;
      setTimeout(resolve, IDLE);
    });
    await catchUp().then(drawToolbar).then(fetchTable).catch((error) => Object.assign(bench, { busy: false, problem: error.message }));
    drawToolbar();
    if (!bench.busy) await pause;
  }
}
