// The topics of a few sites side by side, as hosts.py counts them.
import { card, leadingAndRest } from "./cards.js";
import { element, userText } from "./dom.js";
import { downloadButton } from "./download.js";
import { counted, formatted } from "./numbers.js";

const FIRST_GAPS = 8;
const HOST_SHARE = new Intl.NumberFormat("en", { style: "percent", minimumFractionDigits: 1 });

function gapsCard(host, topics) {
  const gaps = topics
    .filter(({ missingFrom }) => missingFrom.includes(host))
    .map(({ name, pages }) => ({ name, elsewhere: pages.reduce((sum, count) => sum + count) }))
    .sort((a, b) => b.elsewhere - a.elsewhere);
  const items = gaps.map(({ name, elsewhere }) => (
    element("li", {}, userText(name), element("span", { class: "wgc-number" }, `${counted(elsewhere, "page")} elsewhere`))
  ));
  return card([userText(host), gaps.length ? ` has no page in ${counted(gaps.length, "topic")}` : " has pages in every topic"], leadingAndRest(items, FIRST_GAPS));
}

export function hostsPanel(store) {
  const { hosts, topics, download } = store.corpus.byHost;
  const cell = (count, share) => element("td", { class: "wgc-number" }, count ? `${formatted(count)} (${HOST_SHARE.format(share)})` : "none");
  const line = ({ name, pages, shares }) => element("tr", {}, element("td", {}, userText(name)), pages.map((count, place) => cell(count, shares[place])));
  const head = element("tr", {}, element("th", {}, "Topic"), hosts.map((host) => element("th", { class: "wgc-number" }, userText(host))));
  const stale = element("span", {}, " Your edits are not counted here.");
  store.watch(["edits"], () => {
    stale.hidden = !store.edits.length;
  });
  return element(
    "section",
    { class: "wgc-hosts", "aria-label": "Topics by host" },
    element("div", { class: "wgc-bar" }, element("h2", {}, "Topics by host"), element("div", { class: "wgc-tools" }, downloadButton(download))),
    element("div", { class: "wgc-cards" }, hosts.map((host) => gapsCard(host, topics))),
    element("p", { class: "wgc-note" }, "Each topic's pages on each host, and their share of that host's pages.", stale),
    element("div", { class: "wgc-scroller" }, element("table", {}, element("thead", {}, head), element("tbody", {}, topics.map(line)))),
  );
}
