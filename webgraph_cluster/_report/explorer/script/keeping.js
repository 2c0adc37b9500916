// Keeping a reader's work: the view through Back and Reload, and the edits for good.

/** Browsers may forbid storage, or have it full. */
function stored(key, edits) {
  try {
    if (edits?.length) localStorage.setItem(key, JSON.stringify(edits));
    else if (edits) localStorage.removeItem(key);
    return JSON.parse(localStorage.getItem(key)) ?? [];
  } catch {
    return null;
  }
}

/** `version` tells this report's data from any other's. */
export function keepWork(store, version) {
  const [key, saved] = [`webgraph-cluster ${version}`, history.state?.version === version ? history.state : null];
  store.setEdits(stored(key) ?? saved?.edits ?? []);
  if (saved) store.restore(saved.view);

  let isKept = true;
  store.watch(["edits"], () => {
    isKept = stored(key, store.edits) !== null;
  });
  store.watch(["selection", "color", "tables"], () => history.replaceState({ version, edits: store.edits, view: store.view }, ""));
  // The same file may be open in another tab.
  addEventListener("storage", (event) => event.key === key && store.setEdits(stored(key)));
  addEventListener("beforeunload", (event) => {
    if (!isKept && store.edits.length && store.edits !== store.downloadedEdits) event.preventDefault();
  });
}
