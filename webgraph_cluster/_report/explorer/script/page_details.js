// One page: why it is in its cluster, its nearest pages and its links.
import { entries, UNPLACED } from "./corpus.js";
import { button, counted, element, formatted, swatch, userText } from "./dom.js";
import { LINK_IN, LINK_OUT } from "./map_drawing.js";
import { addressLink, pageButton } from "./page_links.js";

const LISTED_LINKS = 8;

export function pageList(store, heading, rows, noteOf = () => false) {
  const items = rows.map((row, place) => element("li", {}, swatch(store.partition.of(row).color), pageButton(store, row), noteOf(place)));
  return rows.length > 0 && [element("h3", {}, heading), element("ul", { class: "wgc-pages" }, items)];
}

export function facts(pairs) {
  return element("dl", {}, pairs.map(([name, value]) => [element("dt", {}, userText(name)), element("dd", {}, userText(value))]));
}

function signalTable({ corpus }, row) {
  const { signals, parts } = corpus.reasons;
  const runnerUp = corpus.clusters[corpus.runnerUp[row]];
  const cell = (at) => element("td", { class: "wgc-number" }, (parts[at] / 100).toFixed(2));
  const lines = signals.map((signal, place) => {
    const at = 2 * (row * signals.length + place);
    return element("tr", {}, element("td", {}, signal), cell(at), runnerUp && cell(at + 1));
  });
  const headings = ["Signal", "Here", runnerUp && ["Next best: ", userText(runnerUp.name)]];
  const head = element("tr", {}, headings.map((text, place) => text && element("th", { class: place ? "wgc-number" : null }, text)));
  return element("table", { class: "wgc-signals" }, head, lines);
}

function why(store, row, neighbors) {
  const { corpus, partition } = store;
  const cluster = partition.of(row);
  if (partition.isMoved[row]) return element("p", {}, "You moved it here.");
  if (cluster.name === UNPLACED) return element("p", {}, "It was left out, or has nothing in common with any cluster.");
  const words = Array.from(entries(corpus.reasons.words, row), (word) => corpus.reasons.vocabulary[word]);
  const inside = neighbors.filter((other) => partition.of(other) === cluster).length;
  const { pattern, regex } = corpus.clusters[corpus.clusterOf[row]];
  if (regex) return element("p", {}, "Its URL matches ", element("code", {}, pattern));
  return [
    words.length > 0 && element("p", {}, "It shares the words ", userText(words.join(", ")), "."),
    neighbors.length > 0 && element("p", {}, `In this cluster: ${formatted(inside)} of its ${counted(neighbors.length, "linked page")}.`),
    signalTable(store, row),
    element("p", { class: "wgc-note" }, "A typical member's signals add up to 1."),
  ];
}

function linkList(store, name, color, rows) {
  const showAll = () => {
    store.query = "";
    store.chooseRegion(`${name} ${store.corpus.address(store.page)}`, rows);
    store.tell("opened");
  };
  const heading = [element("span", { class: "wgc-line", style: { background: color } }), `${name} it: ${formatted(rows.length)}`];
  return rows.length > 0 && [pageList(store, heading, rows.slice(0, LISTED_LINKS)), button("Select them all", showAll)];
}

export function pageDetails(store, row) {
  const { corpus, partition } = store;
  const [from, to] = [corpus.linksFrom(row), corpus.linksTo(row)];
  const percents = corpus.nearest.percents.subarray(corpus.nearest.starts[row]);
  const nearest = Array.from(entries(corpus.nearest, row), (other, place) => [other, percents[place]]).sort((a, b) => b[1] - a[1]);
  const likeness = (place) => element("span", { class: "wgc-number" }, (nearest[place][1] / 100).toFixed(2));
  const values = corpus.columns.map((column) => [column.name, column.numbers ? formatted(column.numbers[row]) : corpus.value(column, row)]);
  return {
    heading: corpus.title(row) || corpus.address(row),
    above: [
      addressLink(corpus, row, corpus.urls[row]),
      element("h3", {}, "Why it is in ", swatch(partition.of(row).color), userText(partition.of(row).name)),
      why(store, row, [...new Set([...from, ...to])]),
    ],
    below: [
      pageList(store, "Nearest pages", nearest.map(([other]) => other), likeness),
      linkList(store, "Linked from", LINK_OUT, from),
      linkList(store, "Linking to", LINK_IN, to),
      values.length > 0 && [element("h3", {}, "Columns"), facts(values.filter(([, value]) => value))],
    ],
  };
}
