// How far back each set goes, the forms at every node, and the tree.

extend("nodes", ({ aim, nodes, reaches, shallow, forms: rows }) => {
  const notCounted = new Set(shallow);
  const star = (word) => (word ? `*${word.replaceAll(" ", "")}` : "");
  const indent = (node, text) => element("span", { style: `padding-left: ${node.depth}em` }, text);
  const forms = rows.map(([place, set, word, probability, witnesses, given]) =>
    ({ place, node: nodes[place], set, word, probability, witnesses, given }));
  const formsOfSet = new Map();
  for (const form of forms) {
    if (!formsOfSet.has(form.set)) formsOfSet.set(form.set, []);
    formsOfSet.get(form.set).push(form);
  }

  function drawNodesOfSet(set) {
    const own = [...(formsOfSet.get(set) ?? [])].sort((a, b) => a.place - b.place);
    const cells = own.map((form) =>
      [indent(form.node, languageName(form.node.id)), star(form.word), star(form.given), percent(form.probability), form.witnesses]);
    return own.length ? [
      element("h3", {}, "At each node"),
      grid(["Node", "Reconstruction", "Given", "Probability", "Witnesses"], cells, ["", "ipa", "ipa", "number", "number"]),
    ] : null;
  }

  const isShallow = (entry) => notCounted.has(entry.set.id);
  entryView.order = (a, b) => isShallow(a) - isShallow(b);
  entryView.filters.push({ id: "reaching", name: `Goes back to ${languageName(aim)}`, test: (entry) => !isShallow(entry) });
  entryView.panels.push((entry) => isShallow(entry) ? element("p.hint", {},
    `This set cannot be shown to go back to ${languageName(aim)}, so its form is not counted or exported.`) : null);
  if (nodes.length === 1) return;

  entryView.columns.push({ id: "reaches", name: "Reaches", key: (entry) => languageName(reaches[entry.set.id] ?? "") });
  entryView.panels.push((entry) => drawNodesOfSet(entry.set.id));

  const concept = (form) => sets.get(form.set)?.concept ?? "";
  addView({
    id: "nodes", name: "Nodes", lead: "The reconstructions at every node that a set goes back to.",
    items: forms, key: (form) => `${form.node.id}/${form.set}`,
    columns: [
      { id: "node", name: "Node", key: (form) => languageName(form.node.id) },
      { id: "set", name: "Set", key: (form) => form.set },
      { id: "concept", name: "Concept", key: concept },
      { id: "answer", name: "Reconstruction", key: (form) => star(form.word), style: "ipa" },
      { id: "given", name: "Given", key: (form) => star(form.given), style: "ipa" },
      { id: "probability", name: "Probability", key: (form) => form.probability, cell: (form) => meter(form.probability), style: "number" },
    ],
    filters: [
      { id: "node", name: "Node", options: nodes.map((node) => [node.id, languageName(node.id)]), test: (form, id) => form.node.id === id },
      probabilityFilter((form) => form.probability),
    ],
    text: (form) => [form.set, concept(form), form.word],
    detail: (form) => [element("h2", {}, setLink(form.set)), drawNodesOfSet(form.set)],
  });

  const drawNode = (node) => element("p", { style: `margin-left: ${1.5 * node.depth}em` },
    link({ view: "nodes", node: node.id }, languageName(node.id)),
    element("span.hint", {}, ` ${count(node.forms)} forms`, node.support !== null && `, support ${percent(node.support)}`),
    node.languages.length > 0 && `: ${node.languages.map(languageName).join(", ")}`);
  addView({ id: "tree", name: "Tree", draw: () => nodes.map(drawNode) });
});
