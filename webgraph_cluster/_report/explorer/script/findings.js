// What to fix first, all that an audit found, and the page types and topics that hold the site.
import { card, leadingAndRest } from "./cards.js";
import { button, element, userText } from "./dom.js";
import { downloadButton } from "./download.js";
import { counted, formatted } from "./numbers.js";

const [FIRST_PARTS, FIRST_LISTED, FIRST_PRINTED] = [8, 5, 20];

function auditNote(...content) {
  return element("p", { class: "wgc-note" }, content);
}

function fixItem({ task, why, stake, places }) {
  const place = ([where, remark]) => element("li", {}, userText(where), ": ", userText(remark, { class: "wgc-note" }));
  return element(
    "li",
    {},
    element("b", {}, `${task}.`),
    stake && [" ", userText(stake, { class: "wgc-stake" })],
    element("p", {}, why, " Start\u00a0with:"),
    element("ul", {}, places.map(place)),
  );
}

function fixFirst({ fixes, traffic, origin, unchecked, notes }) {
  const order = traffic
    ? ["Faults come first, by the ", userText(traffic), " that their pages get now, which is no forecast of a gain. Suggestions follow."]
    : "The input has no clicks or visits, so the gravest kind of fault comes first.";
  const limits = [...unchecked, "Only the input files were read, and not the live site. Speed, links from other sites and the quality of the writing were not checked."];
  const bullets = (texts) => element("ul", {}, texts.map((text) => element("li", {}, text)));
  return element(
    "div",
    { class: "wgc-summary" },
    element("h2", {}, "Fix first"),
    fixes.length
      ? [element("ol", { class: "wgc-fixes" }, fixes.map(fixItem)), auditNote(order, origin && [" Paths are on ", userText(origin), "."])]
      : element("p", {}, "The checks that this input allows found nothing to fix."),
    element("h2", {}, "Not checked"),
    bullets(limits),
    notes.length > 0 && [element("h2", {}, "Notes"), bullets(notes)],
  );
}

/** A listed page opens its details, unless max_pages left it out of the explorer. */
function foundPage(store, { row, title, address, remark, traffic }, unit) {
  const name = [title && element("span", { dir: "auto" }, title), element("span", { class: "wgc-address" }, address)];
  return element(
    "div",
    { class: "wgc-found" },
    row === null ? element("div", {}, name) : button(name, () => store.readPage(row), { class: "wgc-plain wgc-page" }),
    userText(remark, { class: "wgc-remark" }),
    unit && traffic !== null && element("span", { class: "wgc-number" }, `${formatted(traffic)} `, userText(unit)),
  );
}

function findingCard(store, { heading, meaning, count, queries, deadUrls, pages, traffic, rows, listed, download }, show) {
  const { traffic: unit } = store.corpus.audit;
  // The pages of one query are one item, and the first of them bears the query.
  const groups = [];
  for (const page of listed) {
    if (!queries || page.query) groups.push([page.query && element("b", {}, userText(`“${page.query}”`))]);
    groups.at(-1)?.push(foundPage(store, page, !queries && unit));
  }
  const items = groups.map((group, place) => element("li", { class: place >= FIRST_PRINTED && "wgc-on-screen" }, element("div", {}, group)));
  const all = queries ?? deadUrls ?? count;
  const found = queries ? `${formatted(queries)} ${queries === 1 ? "query" : "queries"}` : deadUrls ? counted(deadUrls, "dead URL") : formatted(count);
  const rest = (shown, medium) => all > shown && element("p", { class: `wgc-note ${medium}` }, `These are the first ${shown}. All ${found} are in ${download.file}.`);
  const selected = rows.length < pages ? `${formatted(rows.length)} of ${counted(pages, "page")}` : counted(pages, "page");
  return card(
    `${heading}: ${found}`,
    pages > 0 && auditNote(meaning.replace(/^\w/, (first) => first.toUpperCase()), `: ${formatted(pages)}`, unit && [`, with ${formatted(traffic)} `, userText(unit)], "."),
    element("div", { class: "wgc-tools" }, rows.length > 0 && button(`Select ${selected}`, () => show(heading, rows)), downloadButton(download)),
    leadingAndRest(items, FIRST_LISTED, rest(items.length, "wgc-on-screen")),
    rest(Math.min(items.length, FIRST_PRINTED), "wgc-on-paper"),
  );
}

function partsCard(heading, parts, unit, show) {
  const sorted = parts.filter(({ pages }) => pages).sort((a, b) => b.traffic - a.traffic || b.pages - a.pages);
  const items = sorted.map(({ name, rows, pages, traffic }) => element(
    "li",
    {},
    button(userText(name), () => show(name, rows), { class: "wgc-plain wgc-link" }),
    element("span", { class: "wgc-number" }, counted(pages, "page"), unit && [` · ${formatted(traffic)} `, userText(unit)]),
  ));
  return items.length > 0 && card(heading, leadingAndRest(items, FIRST_PARTS));
}

/** The topics as they are now, with the pages that the explorer left out. */
function topicParts({ corpus, partition }) {
  const place = corpus.totals.findIndex(({ name }) => name === corpus.audit.traffic);
  return partition.inUse.map(({ name, rows, omittedPages, omittedTotals }) => ({
    name,
    rows,
    pages: rows.length + omittedPages,
    traffic: place < 0 ? 0 : corpus.total(corpus.totals[place], rows) + omittedTotals[place],
  }));
}

export function findingsPanel(store) {
  const { findings, types, traffic } = store.corpus.audit;
  const show = (name, rows) => {
    store.showPages(name, rows);
    store.tell("opened");
  };
  const overview = element("div", { class: "wgc-cards" });
  store.watch(["edits"], () => overview.replaceChildren(
    ...[partsCard("Page types", types, traffic, show), partsCard("Topics", topicParts(store), traffic, show)].filter(Boolean),
  ));
  const clean = findings.filter(({ count }) => !count).map(({ meaning }) => meaning);
  return element(
    "section",
    { class: "wgc-findings", "aria-label": "Findings" },
    fixFirst(store.corpus.audit),
    findings.filter(({ count }) => count).map((finding) => findingCard(store, finding, show)),
    clean.length > 0 && element("p", {}, `Checked, and none found: ${clean.join("; ")}.`),
    overview,
  );
}
