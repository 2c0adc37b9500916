// What changed since an earlier clustering.
import { card, clusterButton, leadingAndRest } from "./cards.js";
import { element, fill, userText } from "./dom.js";
import { counted, formatted } from "./numbers.js";

const FIRST_CHANGES = 3;

/** The kinds of change that took place, each with its topics, the greatest change first. */
export function changesByKind(statuses) {
  const growth = ({ size, earlierSize }) => size - earlierSize;
  const sorted = statuses.toSorted((a, b) => Math.abs(growth(b)) - Math.abs(growth(a)));
  const having = (wanted) => sorted.filter(({ status }) => status === wanted);
  return Object.entries({
    New: having("new"),
    Split: having("split"),
    Merged: having("merged"),
    Ended: having("ended"),
    Grew: having("kept").filter((topic) => growth(topic) > 0),
    Shrank: having("kept").filter((topic) => growth(topic) < 0),
  }).filter(([, topics]) => topics.length);
}

/** A topic under its present name, to click if it has pages here. */
function topicName(store, { name, place }) {
  const cluster = place >= 0 && store.partition.heirOf(place);
  if (!cluster?.rows?.length) return userText(name);
  return clusterButton(cluster.number === place ? cluster : { ...cluster, name }, () => {
    store.showTopic(String(cluster.number));
    store.tell("opened");
  });
}

function changeItem(store, topic) {
  const { status, size, earlierSize, relatives } = topic;
  const relation = { split: earlierSize ? "split off:" : "split from", merged: "merged with", ended: "taken into" }[status];
  const others = relatives.map((relative, place) => [place > 0 && ", ", topicName(store, relative)]);
  return element(
    "li",
    {},
    element("div", {}, topicName(store, topic), others.length > 0 && element("div", { class: "wgc-note" }, relation, " ", others)),
    element("span", { class: "wgc-number" }, earlierSize > 0 && `${formatted(earlierSize)} → `, counted(size, "page")),
  );
}

export function statusesPanel(store) {
  const { statuses } = store.corpus;
  const panel = element("section", { class: "wgc-statuses", "aria-label": "What changed" });
  const kinds = changesByKind(statuses);
  const kept = statuses.filter(({ status }) => status === "kept").length;
  let summary = `${counted(kept, "topic")} of the earlier clustering ${kept === 1 ? "was" : "were"} kept.`;
  if (kept === statuses.length) {
    summary = kinds.length ? "No topic is new, split, merged or ended. Only sizes changed." : "Nothing changed: the topics are the same as before, and so are their sizes.";
  }
  store.watch(["edits"], () => fill(
    panel,
    element("h2", {}, "What changed"),
    element("p", { class: "wgc-note" }, summary, store.edits.length > 0 && " This does not count your edits."),
    element("div", { class: "wgc-cards" }, kinds.map(([kind, topics]) => (
      card(`${kind}: ${topics.length}`, leadingAndRest(topics.map((topic) => changeItem(store, topic)), FIRST_CHANGES))
    ))),
  ));
  return panel;
}
