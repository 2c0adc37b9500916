// The tree of topics, to choose from.
import { button, element, fill, swatch, userText } from "./dom.js";
import { formatted } from "./numbers.js";
import { oneStop } from "./one_stop.js";

/** `opened` is called when a topic is chosen by keyboard, so that the focus can follow. */
export function treePanel(store, opened) {
  const [total] = store.corpus.totals;
  const list = element("ul");
  const isOpen = new Map(); // by key, so that it outlasts an edit
  const keepOneStop = oneStop(list, ".wgc-topic", "button.wgc-name");
  let items = [];

  function item(topic) {
    const children = element("ul");
    const open = (wanted) => {
      isOpen.set(topic.key, wanted);
      if (wanted && !children.children.length) fill(children, topic.children.map(item));
      children.hidden = !wanted;
      opener.ariaExpanded = String(wanted);
    };
    const opener = button("", () => {
      open(!isOpen.get(topic.key));
      mark();
      keepOneStop();
    }, { class: "wgc-plain wgc-opener", "aria-label": `Parts of ${topic.name}`, disabled: !topic.children.length });
    const box = element("input", {
      type: "checkbox",
      "aria-label": `Add ${topic.name}`,
      onchange: () => store.chooseTopics([...store.chosenKeys.filter((key) => key !== topic.key), ...(box.checked ? [topic.key] : [])]),
    });
    const choose = (event) => {
      if (event.ctrlKey || event.metaKey) return box.click();
      store.chooseTopics([topic.key]);
      return event.detail === 0 && opened();
    };
    const count = element("span", { class: "wgc-number" });
    const line = element(
      "div",
      { class: `wgc-topic wgc-${topic.kind}` },
      opener,
      box,
      button([topic.kind === "cluster" && swatch(topic.color), userText(topic.name)], choose, { class: "wgc-plain wgc-name" }),
      count,
      total && element("span", { class: "wgc-number" }, formatted(Math.round(topic.traffic))),
    );
    items.push({ topic, line, box, count });
    open(isOpen.get(topic.key) ?? topic.kind === "group");
    return element("li", {}, line, children);
  }

  /** Show how many of each topic's pages are selected. */
  function mark() {
    const { selection } = store;
    const isSelected = new Uint8Array(store.corpus.size);
    for (const row of selection) isSelected[row] = 1;
    let first = null;
    for (const { topic, line, box, count } of items) {
      const selected = selection.length && topic.rows.reduce((sum, row) => sum + isSelected[row], 0);
      const part = store.isFiltered || selection.length ? `${formatted(selected)} of ` : "";
      count.textContent = part + formatted(topic.rows.length);
      box.checked = store.chosenKeys.includes(topic.key);
      line.classList.toggle("wgc-selected", selected > 0);
      if (selected && topic.kind === "cluster" && line.offsetParent) first ??= line;
    }
    return first;
  }

  const heading = element(
    "div",
    { class: "wgc-topic wgc-heading" },
    element("h2", { class: "wgc-name" }, "Topics"),
    element("span", { class: "wgc-number" }, "Pages"),
    total && userText(total.name, { class: "wgc-number" }),
  );
  const panel = element("section", { class: "wgc-tree", "aria-label": "Topics" }, heading, list);
  store.watch(["edits"], () => {
    items = [];
    fill(list, store.topics.map(item));
    keepOneStop();
  });
  store.watch(["selection"], () => {
    const first = mark();
    const offset = first ? first.offsetTop - panel.scrollTop : 0;
    const isOutOfSight = offset < 0 || offset > panel.clientHeight - 30;
    if (isOutOfSight && !panel.contains(document.activeElement)) panel.scrollTop += offset - 60;
  });
  return panel;
}
