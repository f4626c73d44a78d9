"use strict";
// The data, and the small pieces from which the views are built. Text only ever enters the page as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const colours = new Map(data.colours);
const GAP = "-";
const SURE = 0.8; // a sound with a lower probability is shown as doubtful
const STAR = data.task === "reconstruct" ? "*" : "";
const ANSWER = { reconstruct: "Reconstruction", predict: "Prediction", check: "Expected" }[data.task];

const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
const withoutGaps = (sounds) => sounds.filter((sound) => sound !== GAP);
const tag = (text) => element("span.tag", {}, text);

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
  return p === null ? [] : [percent(p), element("span.bar", {}, element("i", { style: `width:${100 * p}%` }))];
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

function unpackSite(site) {
  if (!site) return null;
  const [label, odds, shown, total, examples] = site;
  return { label, odds, shown, total, examples, probability: odds.find(([sound]) => sound === label)?.[1] ?? null };
}

function unpack(entry) {
  const rows = entry.rows.map(([language, text, labels]) => ({ language, sounds: text.split(" "), labels }));
  const predicted = entry.predicted.split(" ");
  const own = rows.filter((row) => row.language === entry.target);
  const word = withoutGaps(predicted).join(" ");
  const agreeing = own.find((row) => withoutGaps(row.sounds).join(" ") === word);
  const given = rows[entry.checked] ?? agreeing ?? own[0];
  const differs = Boolean(given) && withoutGaps(given.sounds).join(" ") !== word;
  const sites = entry.siteOf.map((place) => unpackSite(entry.sites[place]));
  const isDoubtful = (column) => (sites[column]?.probability ?? 1) < SURE;
  const more = { set: data.sets[entry.set], probability: entry.answers[0][1], marks: entry.marks ?? [] };
  return { ...entry, ...more, rows, predicted, own, word, given, differs, sites, isDoubtful };
}

const entries = data.entries.map(unpack);
