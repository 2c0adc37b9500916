// The dendrogram and the purity curves. Their text is HTML, so that it reads at any width.
import { element, fill, userText } from "./dom.js";
import { formatted } from "./numbers.js";

const [LEAF_HEIGHT, MOST_LEAVES] = [22, 50];
const TRUNK = "#888888";
const SERIES_STYLES = [["#0072b2", ""], ["#e69f00", "6 4"], ["#009e73", "2 3"]];

/** Lines on a sheet that is stretched to its box, and keeps their widths. */
function sheet(height, label, lines) {
  const paths = lines.map(({ d, ...style }) => element("path", { d, fill: "none", "stroke-width": 2, "vector-effect": "non-scaling-stroke", ...style }));
  return element("svg", { viewBox: `0 0 100 ${height}`, preserveAspectRatio: "none", role: "img", "aria-label": label }, paths);
}

function tick(text, style, side) {
  return element("span", { class: `wgc-axis-${side}`, style }, text);
}

function figure(heading, caption, ...content) {
  return element("section", { class: "wgc-figure", "aria-label": heading }, element("h2", {}, heading), element("p", { class: "wgc-note" }, caption), content);
}

export function dendrogramFigure({ names, colors, order, children, similarities }) {
  const [low, high] = [Math.min(...similarities), Math.max(...similarities)];
  const across = (similarity) => 2 + (90 * (similarity - low)) / (high - low || 1);
  const nodes = names.map((_, leaf) => ({ x: 100, y: order.indexOf(leaf) + 0.5, color: colors[leaf] }));
  const lines = children.flatMap((pair, merge) => {
    const [a, b] = pair.map((child) => nodes[child]);
    const joint = { x: across(similarities[merge]), y: (a.y + b.y) / 2, color: a.color === b.color ? a.color : TRUNK };
    nodes.push(joint);
    return [a, b].map(({ x, y, color }) => ({ d: `M${x},${y}H${joint.x}V${joint.y}`, stroke: color }));
  });
  const ticks = [...new Set([low, high])].map((value) => tick(formatted(value), { left: `${across(value)}%` }, "x"));
  const height = `${LEAF_HEIGHT * names.length}px`;
  const leaves = order.map((leaf) => element("div", { title: names[leaf], style: { lineHeight: `${LEAF_HEIGHT}px` } }, userText(names[leaf])));
  return figure(
    "Dendrogram",
    "Branches that join further to the right are more alike, and the axis is their similarity. It does not follow edits.",
    element(
      "div",
      { class: "wgc-dendrogram" },
      element("div", { class: "wgc-plot", style: { height } }, sheet(names.length, "Dendrogram", lines), ticks),
      element("div", { class: "wgc-leaves" }, leaves),
    ),
  );
}

/** The tree of topics, down to the clusters and then as far as the leaves stay few. */
export function topicFigure(store) {
  const levels = element("div", { class: "wgc-branches" });
  const leaves = (topics, depth) => topics.flatMap((topic) => (isOpened(topic, depth) ? leaves(topic.children, depth - (topic.kind !== "group")) : [topic]));
  const isOpened = (topic, depth) => topic.children.length > 0 && (topic.kind === "group" || depth > 0);
  const branches = (topics, depth) => element("ul", {}, topics.map((topic) => element(
    "li",
    {},
    element("span", { style: { borderColor: topic.color ?? TRUNK } }, userText(topic.name), ` (${formatted(topic.rows.length)})`),
    isOpened(topic, depth) && branches(topic.children, depth - (topic.kind !== "group")),
  )));
  store.watch(["edits"], () => {
    const hasGroups = store.topics.some(({ kind }) => kind === "group");
    const depth = [2, 1].find((each) => leaves(store.topics, each).length <= MOST_LEAVES) ?? Number(!hasGroups);
    fill(levels, branches(store.topics, depth));
  });
  return store.corpus.size > 0 && figure("Dendrogram", "The tree of topics, with their pages. Each holds those to its right.", levels);
}

export function purityFigure({ series, note }) {
  const most = Math.max(2, ...series.flatMap(([, points]) => points.map(([count]) => count)));
  const across = (count) => 100 - (100 * Math.log(Math.max(count, 1))) / Math.log(most);
  const lines = series.map(([, points], place) => {
    const [stroke, dashes] = SERIES_STYLES[place];
    const d = `M${points.map(([count, purity]) => `${across(count)},${100 - 100 * purity}`).join("L")}h0`;
    return { d, stroke, "stroke-linecap": "round", ...(points.length > 1 ? { "stroke-dasharray": dashes } : { "stroke-width": 11 }) };
  });
  const ticks = [
    [1, 10, 100, 1000].filter((count) => count <= most).map((count) => tick(formatted(count), { left: `${across(count)}%` }, "x")),
    [0, 0.25, 0.5, 0.75, 1].map((purity) => tick(String(purity), { top: `${100 - 100 * purity}%` }, "y")),
  ];
  const keys = series.map(([name, points], place) => element(
    "span",
    { class: "wgc-key" },
    sheet(2, "", [{ ...lines[place], d: points.length > 1 ? "M0,1H100" : "M50,1h0" }]),
    name + (points.length > 1 ? "" : `: ${points[0][1].toFixed(2)}`),
  ));
  return figure(
    "Purity",
    `The share of pages that bear the commonest label of their cluster, by the number of clusters left. ${note}`,
    element("div", { class: "wgc-plot wgc-purity" }, sheet(100, "Purity curves", lines), ticks),
    element("div", { class: "wgc-legend" }, keys),
  );
}
