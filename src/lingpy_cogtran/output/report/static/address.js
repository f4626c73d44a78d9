// The address after the # holds all that the user has chosen: the view, the open item, the search, the filters and
// the order. So a page can be linked and reloaded, and Back works.

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// The present address with some changes. An empty value takes its name out.
function changeAddress(changes) {
  const leftBehind = "item" in changes ? { page: "", column: "" } : {};
  const pairs = Object.entries({ ...readAddress(), ...leftBehind, ...changes });
  return `#${new URLSearchParams(pairs.filter(([, value]) => value || value === 0))}`;
}

// A small step, such as an arrow key, takes the place of the last address in the history.
function go(changes, smallStep = false) {
  const hash = changeAddress(changes);
  if (hash !== location.hash) history[smallStep ? "replaceState" : "pushState"](null, "", hash);
  render();
}

function link(changes, ...children) {
  const whole = "view" in changes ? { item: "", ...changes } : changes;
  const onclick = (event) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // for a new tab
    event.preventDefault();
    go(whole);
  };
  return element("a", { href: changeAddress(whole), onclick }, children);
}

// A set's name. It leads to the set's entry for that language, if there is one, and never to another language's.
function setLink(id, language) {
  const set = sets.get(id);
  const name = set ? `${id} ${set.concept}` : id;
  const entry = set?.entries.find((entry) => !language || STAR || entry.target === language);
  const home = views.find((view) => view.setsOpenIn);
  const label = element("span.set", { title: name }, name);
  if (home && set) return link({ view: home.id, item: id }, label);
  if (!entry) return label;
  const here = findView(readAddress().view);
  const view = here.items?.includes(entry) ? here.id : entry.unlisted ? "disagreements" : "entries";
  return link({ view, item: entry.key }, label);
}
