// What an audit found, and the page types and topics that hold most of the site.
import { card, leadingAndRest } from "./cards.js";
import { button, element, userText } from "./dom.js";
import { counted, formatted } from "./numbers.js";
import { pageButton } from "./page_links.js";

const [LEADING_SHARE, MOST_LEADING, FIRST_LISTED, FIRST_QUERIES] = [0.8, 8, 3, 2];

function findingCard(store, { name, meaning, count, queries, pages, traffic, rows, listed, file }, show) {
  const { traffic: unit } = store.corpus.audit;
  // The pages of one query are one item, and the first of them bears the query.
  const groups = [];
  for (const [row, remark, query] of listed) {
    if (!queries || query) groups.push([query && element("b", {}, userText(`“${query}”`))]);
    groups.at(-1)?.push(element("div", {}, pageButton(store, row), userText(remark, { class: "wgc-remark" })));
  }
  const items = groups.map((group) => element("li", {}, element("div", {}, group.filter(Boolean))));
  const found = queries ? `${formatted(queries)} ${queries === 1 ? "query" : "queries"}` : formatted(count);
  const more = count > listed.length && element("p", { class: "wgc-note" }, `All ${found} are in ${file}.`);
  return card(
    `${name}: ${found}`,
    element("p", { class: "wgc-note" }, count ? meaning.replace("pages", counted(pages, "page")) : `No ${meaning}`, count > 0 && unit && [`, with ${formatted(traffic)} `, userText(unit)], "."),
    rows.length > 0 && button(`Select ${counted(rows.length, "page")}`, () => show(name, rows)),
    leadingAndRest(items, queries ? FIRST_QUERIES : FIRST_LISTED, more),
  );
}

function partsCard(store, heading, parts, show) {
  const { corpus } = store;
  const traffic = corpus.totals.find(({ name }) => name === corpus.audit.traffic);
  const sorted = parts.filter(({ rows }) => rows.length).sort((a, b) => b.rows.length - a.rows.length);
  let [leading, held] = [0, 0];
  while (leading < Math.min(sorted.length, MOST_LEADING) && held < LEADING_SHARE * corpus.size) held += sorted[leading++].rows.length;
  const items = sorted.map(({ name, rows }) => element(
    "li",
    {},
    button(userText(name), () => show(name, rows), { class: "wgc-plain wgc-link" }),
    element("span", { class: "wgc-number" }, counted(rows.length, "page"), traffic && [` · ${formatted(corpus.total(traffic, rows))} `, userText(traffic.name)]),
  ));
  return items.length > 0 && card(heading, leadingAndRest(items, leading));
}

export function findingsPanel(store) {
  const { findings, remarks, types } = store.corpus.audit;
  const show = (name, rows) => {
    store.showPages(name, rows);
    store.tell("opened");
  };
  const overview = element("div", { class: "wgc-cards" });
  store.watch(["edits"], () => overview.replaceChildren(
    ...[partsCard(store, "Page types", types, show), partsCard(store, "Topics", store.partition.inUse, show)].filter(Boolean),
  ));
  return element(
    "section",
    { class: "wgc-findings", "aria-label": "Findings" },
    element("div", { class: "wgc-cards" }, findings.map((finding) => findingCard(store, finding, show))),
    remarks.map((remark) => element("p", { class: "wgc-note" }, remark)),
    overview,
  );
}
