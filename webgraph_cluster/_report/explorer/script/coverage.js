// How many of a cluster's pages its name is true of, and which.
import { button, element } from "./dom.js";
import { counted, formatted, percent } from "./numbers.js";
import { numberColumn } from "./table.js";

export const COVERAGE_MEANING = "Coverage is the share of a cluster's pages that its name is true of: they hold one of its phrases, "
  + "are close to it in meaning, or sit under the page that it is taken from. It is blank where you named or changed the cluster, "
  + "or the name was not checked.";

function coveredShare({ coverage }) {
  return coverage ? coverage.trueOf / coverage.checked : NaN;
}

export function coverageColumn() {
  return numberColumn("coverage", "Coverage", coveredShare, percent);
}

function coverageSentence(cluster) {
  const { coverage: { checked, trueOf }, rows, omittedPages } = cluster;
  const [size, share] = [rows.length + omittedPages, percent(coveredShare(cluster))];
  if (checked === size) return `The name is true of ${formatted(trueOf)} of its ${counted(size, "page")} (${share}).`;
  return `The name was checked on a sample of its ${counted(size, "page")}, and is true of ${formatted(trueOf)} of ${formatted(checked)} (${share}).`;
}

export function coverageDetails(store, cluster) {
  const [trueOf, notTrueOf] = [1, 0].map((verdict) => cluster.rows.filter((row) => store.corpus.covered[row] === verdict));
  const lister = (claim, rows) => rows.length > 0 && button(`${claim} ${counted(rows.length, "page")}`, () => {
    store.showPages(`${claim} these: “${cluster.name}”`, rows);
    store.tell("opened");
  }, { title: "List these pages" });
  const isCut = trueOf.length + notTrueOf.length < cluster.coverage.checked;
  return [
    element("p", {}, coverageSentence(cluster), isCut && " Only those that this report holds can be listed."),
    element("p", { class: "wgc-tools" }, lister("True of", trueOf), lister("Not true of", notTrueOf)),
  ];
}
