// Why a sound was predicted: its odds, the correspondence pattern, and other sets that show it.

const EXAMPLE_LANGUAGES = 5;

// The words of some sets in the target language and in those sisters that have most of them.
// `pattern` has the sound in question for each language, and that sound is marked.
function exampleTable(places, target, pattern) {
  const sisters = [...pattern.keys()].filter((language) => language !== target);
  const mark = (language, word) => {
    const sounds = word.split(" ");
    const wanted = pattern.get(language);
    return spell(sounds, (i) => (sounds[i] === wanted || wanted.split(".").includes(sounds[i]) ? "shows" : ""));
  };
  const sets = places.map((place) => ({ ...data.sets[place], place, words: new Map(data.sets[place].words) }));
  const present = (language) => sets.filter((set) => set.words.has(language)).length;
  const best = sisters.filter(present).sort((a, b) => present(b) - present(a)).slice(0, EXAMPLE_LANGUAGES);
  const languages = [target, ...best];
  const rows = sets.map((set) => {
    const found = entries.filter((entry) => entry.set === data.sets[set.place]);
    const entry = found.find((entry) => entry.target === target) ?? found[0];
    const name = `${set.id} ${set.concept}`;
    const computed = entry?.target === target && STAR && [STAR, mark(target, entry.word), tag("computed")];
    const cell = (language) => {
      if (!set.words.has(language)) return language === target && computed;
      return [language === target && STAR, mark(language, set.words.get(language))];
    };
    return element("tr", {},
      element("td", {}, entry ? element("button.link", { onclick: () => openEntry(entry) }, name) : name),
      languages.map((language) => element("td.ipa", {}, cell(language))));
  });
  const header = element("tr", {}, ["Set", ...languages.map((l) => data.languages[l])].map((t) => element("th", {}, t)));
  return element("div.scroll", {}, element("table.examples", {}, header, rows));
}

function describeSupport(entry, site) {
  const sound = site.label === GAP ? "no sound" : element("span.ipa", {}, STAR + site.label);
  const target = data.languages[entry.target];
  if (site.total === undefined) return "This method does not count its evidence.";
  if (!site.total) return `No other set shows this pattern together with a word of ${target}.`;
  const sites = site.total === 1 ? "site" : "sites";
  return [`${target} has `, sound, " in ", element("b", {}, `${count(site.shown)} of ${count(site.total)}`),
    ` ${sites} with a compatible pattern.`];
}

function showEvidence(entry, column) {
  for (const cell of byId("detail").querySelectorAll("[data-column]")) {
    cell.classList.toggle("chosen", Number(cell.dataset.column) === column);
  }
  const site = entry.sites[column];
  if (!site) return fill(byId("evidence"), element("h3", {}, "No word that the method read has a sound here."));
  const used = entry.rows.filter((row) => row.language !== entry.target && !row.labels.includes("not used"));
  const sisters = [...new Map(used.map((row) => [row.language, row])).values()];
  const reflex = (row) => row.sounds.find((sound, i) => entry.siteOf[i] === entry.siteOf[column] && sound !== GAP) ?? GAP;
  const term = (name, ...content) => [element("dt", {}, name), element("dd", {}, content)];
  return fill(byId("evidence"),
    element("h3", {}, "Evidence for ", site.label === GAP ? "no sound" : chip(site.label), ` in column ${column + 1}`),
    element("dl", {},
      site.odds.length > 0 && term("Odds", element("div.distribution", {},
        site.odds.map(([sound, p]) => element("span", {}, chip(sound), " ", percent(p))))),
      term("Pattern", element("div.pattern", {},
        sisters.map((row) => element("span", {}, data.languages[row.language], " ", chip(reflex(row)))))),
      term("Support", describeSupport(entry, site))),
    site.examples?.length > 0 && exampleTable(site.examples, entry.target,
      new Map([[entry.target, site.label], ...sisters.map((row) => [row.language, reflex(row)])])));
}
