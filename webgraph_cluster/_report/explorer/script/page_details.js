// One page: why it is in its cluster, its nearest pages and its links.
import { entries, UNPLACED } from "./corpus.js";
import { button, element, swatch, userText } from "./dom.js";
import { linkedPages } from "./link_counts.js";
import { LINK_IN, LINK_OUT } from "./map_drawing.js";
import { counted, formatted } from "./numbers.js";
import { addressLink, pageButton } from "./page_links.js";
import { allTopics } from "./topics.js";

const LISTED_LINKS = 8;

export function pageList(store, heading, rows, noteOf = () => false) {
  const items = rows.map((row, place) => element("li", {}, swatch(store.partition.of(row).color), pageButton(store, row), noteOf(place)));
  return rows.length > 0 && [heading && element("h3", {}, heading), element("ul", { class: "wgc-pages" }, items)];
}

export function facts(pairs) {
  return element("dl", {}, pairs.map(([name, value]) => [element("dt", {}, userText(name)), element("dd", {}, userText(value))]));
}

function signalTable({ corpus, partition }, row) {
  const { signals, parts } = corpus.reasons;
  const next = corpus.runnerUp[row] >= 0 && partition.heirOf(corpus.runnerUp[row]);
  const runnerUp = next && !next.isGone && next !== partition.of(row) && next;
  const cell = (at) => element("td", { class: "wgc-number" }, (parts[at] / 100).toFixed(2));
  const lines = signals.map((signal, place) => {
    const at = 2 * (row * signals.length + place);
    return element("tr", {}, element("td", {}, signal), cell(at), runnerUp && cell(at + 1));
  });
  const headings = ["Signal", "Here", runnerUp && ["Next best: ", userText(runnerUp.name)]];
  const head = element("tr", {}, headings.map((text, place) => text && element("th", { class: place ? "wgc-number" : null }, text)));
  return element("table", { class: "wgc-signals" }, head, lines);
}

function sharedWords({ signals, words }, row) {
  return signals.map((signal, place) => {
    const shared = words[place] ? Array.from(entries(words[place], row), (word) => words[place].vocabulary[word]) : [];
    const hasPiece = shared.some((word) => word.startsWith("~"));
    return shared.length > 0 && element(
      "p",
      {},
      `Its ${signal} ${signal === "anchors" ? "share" : "shares"} `,
      userText(shared.join(", ")),
      ".",
      hasPiece && element("span", { class: "wgc-remark" }, "~ marks a piece of a longer word."),
    );
  });
}

function why(store, row) {
  const { corpus, partition } = store;
  if (partition.isMoved[row]) return element("p", {}, "You moved it here.");
  if (partition.of(row).name === UNPLACED) return element("p", {}, "It was left out, or has nothing in common with any cluster.");
  const { pattern, regex } = corpus.clusters[corpus.clusterOf[row]];
  if (regex) return element("p", {}, "Its URL matches ", element("code", {}, pattern));
  const { inside, all } = linkedPages(store, row);
  const isMerged = partition.clusters.some(({ heir, number }) => heir !== undefined && partition.heirOf(number) === partition.of(row));
  return [
    sharedWords(corpus.reasons, row),
    all > 0 && element("p", {}, `In this cluster: ${formatted(inside)} of its ${counted(all, "linked page")}.`),
    signalTable(store, row),
    element("p", { class: "wgc-note" }, "A typical member's signals add up to 1.", isMerged && " These are from before the merge."),
  ];
}

/** The topics that hold a page, from the widest down, each as a button that selects it. */
function topicPath(store, row) {
  const steps = allTopics(store.topics).filter(({ rows }) => rows.includes(row));
  return element("nav", { "aria-label": "Its topics" }, steps.map((topic, place) => [
    place > 0 && " › ",
    button(userText(topic.name), selecting(store, () => store.showTopic(topic.key)), { class: "wgc-plain wgc-link" }),
  ]));
}

function selecting(store, select) {
  return () => {
    select();
    store.tell("opened");
  };
}

function linkList(store, name, color, rows, count) {
  const showAll = selecting(store, () => store.showPages(`${name} ${store.corpus.address(store.page)}`, rows));
  const heading = element("h3", {}, element("span", { class: "wgc-line", style: { background: color } }), `${name} it: ${formatted(count)}`);
  const list = rows.length > 0 && [
    pageList(store, false, rows.slice(0, LISTED_LINKS)),
    button(rows.length < count ? `Select the ${formatted(rows.length)} in this report` : "Select them all", showAll),
  ];
  return count > 0 && [heading, list];
}

export function pageDetails(store, row) {
  const { corpus, partition } = store;
  const percents = corpus.nearest.percents.subarray(corpus.nearest.starts[row]);
  const nearest = Array.from(entries(corpus.nearest, row), (other, place) => [other, percents[place]]).sort((a, b) => b[1] - a[1]);
  const likeness = (place) => element("span", { class: "wgc-number" }, (nearest[place][1] / 100).toFixed(2));
  const values = corpus.columns.map((column) => [column.name, corpus.shown(column, row)]);
  return {
    heading: corpus.title(row) || corpus.address(row),
    above: [
      addressLink(corpus, row, corpus.urls[row]),
      topicPath(store, row),
      button("Select its cluster", selecting(store, () => store.showTopic(String(partition.clusterOf[row])))),
      element("h3", {}, "Why it is in ", swatch(partition.of(row).color), userText(partition.of(row).name)),
      why(store, row),
    ],
    below: [
      pageList(store, "Nearest pages", nearest.map(([other]) => other), likeness),
      linkList(store, "Linked from", LINK_OUT, corpus.linksFrom(row), corpus.ofLinks("Out-links")?.[row]),
      linkList(store, "Linking to", LINK_IN, corpus.linksTo(row), corpus.ofLinks("In-links")?.[row]),
      values.length > 0 && [element("h3", {}, "Columns"), facts(values.filter(([, value]) => value))],
    ],
  };
}
