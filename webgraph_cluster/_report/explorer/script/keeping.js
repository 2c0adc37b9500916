// Keeping a reader's work: the view through Back and Reload, and the edits for good.
import { carriedOver, outlineOf } from "./carrying.js";
import { button, element } from "./dom.js";
import { counted } from "./numbers.js";

// A record has one version's edits, its outline, and the places that its file was opened at.
const RECORD_PREFIX = "webgraph-cluster edits ";

/** Browsers may forbid storage. */
function storedRecords() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(RECORD_PREFIX));
    return keys.map((key) => JSON.parse(localStorage.getItem(key)));
  } catch {
    return [];
  }
}

/** Store a record in the place of others, and tell whether the browser allowed it and had room. */
function isStoredAs(record, superseded) {
  try {
    for (const { version } of superseded) localStorage.removeItem(RECORD_PREFIX + version);
    localStorage.setItem(RECORD_PREFIX + record.version, JSON.stringify(record));
    return true;
  } catch {
    return false;
  }
}

function carriedNotice({ edits, losses }, accept, discard) {
  const close = (action) => () => {
    action();
    notice.remove();
  };
  const notice = element(
    "section",
    { class: "wgc-carried", "aria-label": "Earlier edits" },
    element("p", {}, `This report was rebuilt since you edited it. Carried over: ${counted(edits.length, "edit")}.`, losses.length > 0 && " These could not be kept, or not in full:"),
    element("ul", {}, losses.map((loss) => element("li", {}, loss))),
    element("div", { class: "wgc-tools" }, button("OK", close(accept)), edits.length > 0 && button("Discard the carried edits", close(discard))),
  );
  return notice;
}

/** `version` tells this report's data from any other's. Return a line on the edits' safety, and any notice of a rebuild. */
export function keepWork(store, version) {
  const [place, visit] = [location.pathname, history.state ?? {}];
  const records = [...storedRecords(), visit.unstored].filter((record) => record?.version === version || record?.places.includes(place));
  records.sort((a, b) => b.time - a.time);
  const [latest, own] = [records[0], records.find((record) => record.version === version)];
  const carried = latest === own ? null : carriedOver(latest, store.corpus);
  const source = carried?.edits.length ? { ...latest, edits: carried.edits } : own;
  const show = (record) => {
    store.downloadedEdits = record?.isDownloaded ? record.edits : null;
    store.setEdits(record?.edits ?? []);
  };
  show(source);
  if (visit.version === version) store.restore(visit.view);

  // The last version's record stays, in case its report is built again.
  const superseded = records.filter((record) => record.version !== version && record.places.length === 1).slice(1);
  const places = [...new Set([...(own?.places ?? []), place])];
  let outline;
  let { unstored } = visit;
  let isFollowing = true; // while true, a change is not the reader's own in this tab
  const remember = () => history.replaceState({ version, unstored, view: store.view }, "");
  const status = element("span", { class: "wgc-note" });
  const isAtRisk = () => store.edits.length > 0 && store.edits !== store.downloadedEdits;
  const save = () => {
    const { edits } = store;
    outline ??= outlineOf(store.corpus);
    const record = { version, places, time: Date.now(), edits, outline: edits.length ? outline : null, isDownloaded: !isAtRisk() };
    unstored = isStoredAs(record, superseded.splice(0)) ? null : record;
    remember();
  };
  if (own && !carried) save(); // the file may have been moved
  store.watch(["edits", "downloaded"], () => {
    if (!isFollowing) save();
    const risk = unstored ? "This browser cannot keep them." : "A private window forgets them when it closes.";
    status.textContent = isAtRisk() ? `Your edits are not downloaded. ${risk}` : "";
  });
  isFollowing = false;
  store.watch(["selection", "color", "shares", "tables"], remember);
  // The same file may be open in another tab.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== RECORD_PREFIX + version || !newValue) return;
    const record = JSON.parse(newValue);
    if (JSON.stringify([record.edits, record.isDownloaded]) === JSON.stringify([store.edits, !isAtRisk()])) return;
    isFollowing = true;
    show(record);
    isFollowing = false;
  });
  // A private window stores like any other until it closes, so only a download counts as safe.
  addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault());

  const hasNews = carried && carried.edits.length + carried.losses.length > 0;
  return { status, notice: hasNews ? carriedNotice(carried, save, () => show(own)) : null };
}
