// The data of the page, unpacked from the compact form that encoding.py writes.

const SURE = 0.8; // a sound with a lower probability is shown as doubtful

let data, colours, languageNames, sets, entries;
let STAR; // before a reconstructed form

const languageName = (id) => languageNames.get(id) ?? id;

function unpack(packed) {
  data = packed;
  STAR = data.task === "reconstruct" ? "*" : "";
  colours = new Map(data.colours);
  languageNames = new Map(data.languages);
  sets = new Map(data.sets.map((set) => [set.id, { ...set, words: new Map(set.words), entries: [] }]));
  entries = data.entries.map(unpackEntry);
  for (const entry of entries) entry.set.entries.push(entry);
}

function unpackSite(site) {
  if (!site) return null;
  const [label, odds, affix, shown, total, examples = []] = site;
  const probability = odds.find(([sounds]) => sounds === label)?.[1] ?? null;
  return { label, odds, affix, shown, total, examples, probability };
}

function unpackRow([language, text, ...labels]) {
  const sounds = text.split(" ");
  return { language, sounds, word: withoutGaps(sounds).join(" "), labels };
}

function unpackEntry(packed) {
  const set = sets.get(packed.set);
  const rows = packed.rows.map(unpackRow);
  const predicted = packed.predicted.split(" ");
  const word = withoutGaps(predicted).join(" ");
  const own = rows.filter((row) => row.language === packed.target);
  const given = rows[packed.checked] ?? own.find((row) => row.word === word) ?? own[0];
  const sites = packed.siteOf.map((place) => unpackSite(packed.sites[place]));
  return {
    marks: [], facts: [], concept: set.concept, ...packed,
    set, rows, predicted, word, own, given, sites,
    differs: Boolean(given) && given.word !== word,
    probability: packed.answers[0][1],
    isDoubtful: (column) => (sites[column]?.probability ?? 1) < SURE,
  };
}
