"use strict";
// The small pieces from which the views are built. Text only ever enters the page as text nodes.

const GAP = "-";
const BOUNDARY = "+";
const GRID_ROWS = 10; // that a table shows until "Show all" is pressed

const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const withoutGaps = (sounds) => sounds.filter((sound) => sound !== GAP);
const tag = (text) => element("span.tag", {}, text);

// The selector is a tag with its classes, as in "td.ipa". An attribute that is undefined is left out.
function element(selector, attributes = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else if (value !== undefined) node.setAttribute(key, value);
  }
  return fill(node, ...children);
}

// The value of an attribute that counts by its presence, such as `disabled`.
const flag = (holds) => (holds ? "" : undefined);

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

function percent(p) {
  if (p === null || p === undefined) return "";
  return p < 0.005 ? "<1%" : p >= 0.995 ? ">99%" : `${Math.round(100 * p)}%`;
}

function meter(p) {
  if (p === null || p === undefined) return [];
  return [percent(p), element("span.bar", {}, element("i", { style: `width:${100 * p}%` }))];
}

function paint(sound) {
  return { style: `background:${colours.get(sound) ?? "transparent"}` };
}

function chip(sound) {
  return element("span.sound.ipa", paint(sound), sound === GAP ? "∅" : sound);
}

// A word, with a class for each sound that has one.
function spell(sounds, classOf = () => "") {
  const parts = sounds.map((sound, i) => sound !== GAP && element(`span.${classOf(i)}`, {}, sound)).filter(Boolean);
  return parts.length ? parts.map((part, i) => [i ? " " : "", part]) : "∅";
}

function facts(pairs) {
  return element("dl", {}, pairs.filter(Boolean).map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}

// A table of the first rows, with a button for the rest. `styles` has a class for each column.
function grid(headings, rows, styles = []) {
  const box = element("div.grid");
  const cells = (name, row) => element("tr", {}, row.map((cell, i) => element(`${name}.${styles[i] ?? ""}`, {}, cell)));
  const draw = (shown) => fill(box,
    element("div.scroll", {}, element("table", {},
      element("thead", {}, cells("th", headings)),
      element("tbody", {}, rows.slice(0, shown).map((row) => cells("td", row))))),
    shown < rows.length && element("button.plain", { onclick: () => draw(rows.length) }, `Show all ${count(rows.length)}`));
  return draw(GRID_ROWS);
}

// One word of an alignment. `classOf` gives a class for the cell of a column.
function alignmentRow({ name, sounds, labels = [], note, style = "", classOf = () => "" }) {
  return element(`tr.${style}`, {},
    element("th", { scope: "row" }, name),
    sounds.map((sound, column) => element(`td.ipa.${classOf(column)}`, { ...paint(sound), "data-column": column }, sound)),
    element("td.labels", {}, labels.map(tag), note));
}

// Rows are words for `alignmentRow`, or ready rows. A long alignment gets narrow cells, and scrolls beside its names.
function alignment(rows) {
  const drawn = rows.map((row) => (row instanceof Node ? row : alignmentRow(row)));
  const long = drawn[0]?.children.length > 12;
  return element("div.scroll", {}, element(`table.alignment.${long ? "long" : ""}`, {}, drawn));
}
