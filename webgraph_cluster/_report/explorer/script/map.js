// The map with its tools and its legend.
import { Camera } from "./camera.js";
import { channels, colorClasses } from "./coloring.js";
import { button, element, fill, swatch, userText } from "./dom.js";
import { dotRadius, drawMap } from "./map_drawing.js";
import { handleGestures, isInside } from "./map_gestures.js";
import { drawNames } from "./map_names.js";

function fillTooltip(tooltip, { corpus, partition, colorBy }, row) {
  const column = corpus.columns[colorBy] ?? corpus.totals[0];
  fill(
    tooltip,
    corpus.title(row) && element("b", { class: "wgc-clamped", dir: "auto" }, corpus.title(row)),
    element("span", { class: "wgc-address wgc-clamped" }, corpus.address(row)),
    element("div", {}, swatch(partition.of(row).color), userText(partition.of(row).name)),
    column && element("div", {}, userText(column.name), ": ", userText(corpus.shown(column, row))),
  );
}

function colorMenu(store) {
  const options = store.corpus.columns.map(({ name }, place) => element("option", { value: place }, name));
  const menu = element(
    "select",
    { "aria-label": "Colour by", autocomplete: "off", onchange: () => store.setColor(Number(menu.value)) },
    element("option", { value: -1 }, "cluster"),
    options,
  );
  store.watch(["color"], () => {
    menu.value = store.colorBy;
  });
  return options.length > 0 && element("label", {}, "Colour by ", menu);
}

export function mapPanel(store, isDark) {
  const { corpus } = store;
  const [camera, canvas] = [new Camera(corpus), element("canvas")];
  const look = { showsLinks: corpus.links.targets.length > 0 };
  const names = element("div", { class: "wgc-names" });
  const outline = element("path");
  const tooltip = element("div", { class: "wgc-tooltip", role: "tooltip", hidden: true });
  const legend = element("div", { class: "wgc-legend" });
  const surface = element(
    "div",
    { class: "wgc-surface", tabindex: 0, role: "application", "aria-label": "Map of pages. Arrows move it, and + and - zoom." },
    canvas, names, element("svg", { class: "wgc-lasso" }, outline), tooltip,
  );

  const measure = (text) => {
    const context = canvas.getContext("2d");
    context.font = `600 10px ${getComputedStyle(surface).fontFamily}`;
    return context.measureText(text).width / 10;
  };
  let isWaiting = false;
  function draw() {
    isWaiting = false;
    const [width, height] = [surface.clientWidth, surface.clientHeight];
    if (!width) return;
    if (width !== camera.width || height !== camera.height) {
      camera.resize(width, height);
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    }
    drawMap(canvas, camera, store, look);
    drawNames(names, camera, store, measure);
  }
  function redraw() {
    if (!isWaiting) requestAnimationFrame(draw);
    isWaiting = true;
  }
  const thenRedraw = (change) => () => {
    change();
    redraw();
  };
  const toggle = (text, isOn, title, changed) => {
    const made = button(text, () => {
      made.ariaPressed = String(made.ariaPressed !== "true");
      changed(made.ariaPressed === "true");
    }, { "aria-pressed": String(isOn), title });
    return made;
  };
  const lasso = toggle("Lasso", false, "Draw around pages, or drag with Shift", (isOn) => surface.classList.toggle("wgc-lassoing", isOn));
  const pageAt = ({ x, y }) => camera.pageAt(x, y, dotRadius(camera) + 7);

  handleGestures(surface, camera, {
    moved: redraw,
    isLasso: () => lasso.ariaPressed === "true",
    trace: (points) => outline.setAttribute("d", points.length ? `M${points.map(({ x, y }) => `${x},${y}`).join("L")}Z` : ""),
    lasso: (points) => {
      store.chooseRegion("Lassoed pages", corpus.rows.filter((row) => isInside(points, camera.screenX(row), camera.screenY(row))));
      if (lasso.ariaPressed === "true") lasso.click();
    },
    click: (point) => store.openPage(pageAt(point)),
    hover: (point) => {
      const row = point ? pageAt(point) : -1;
      tooltip.hidden = row < 0;
      if (row < 0) return;
      fillTooltip(tooltip, store, row);
      const beside = (at, size, room) => `${Math.max(at + 14 + size > room ? at - 14 - size : at + 14, 0)}px`;
      Object.assign(tooltip.style, {
        left: beside(point.x, tooltip.offsetWidth, camera.width),
        top: beside(point.y, tooltip.offsetHeight, camera.height),
      });
    },
  });

  store.watch(["edits", "color", "theme"], thenRedraw(() => {
    look.isDark = isDark();
    look.classes = colorClasses(store, look.isDark);
    const column = corpus.columns[store.colorBy];
    fill(legend, column && look.classes.map(({ name, color, rows }) => button(
      [swatch(`rgb(${channels(color, look.isDark).join(" ")})`), userText(name)],
      () => store.chooseRegion(`${column.name}: ${name}`, rows),
      { class: "wgc-plain", title: name },
    )));
  }));
  store.watch(["selection"], thenRedraw(() => {
    const { page } = store;
    look.pageLinks = page >= 0 && {
      from: corpus.linksFrom(page).map((target) => [page, target]),
      to: corpus.linksTo(page).map((source) => [source, page]),
    };
    if (page >= 0 && camera.width && !camera.isInSight(page)) camera.show([page]);
  }));
  store.watch(["matches"], () => {
    if (camera.width && !store.matches.some((row) => camera.isInSight(row))) camera.reset();
  });
  store.watch(["printing"], draw);
  new ResizeObserver(draw).observe(surface);

  const tools = element(
    "div",
    { class: "wgc-tools" },
    button("+", thenRedraw(() => camera.zoomBy(1.6)), { "aria-label": "Zoom in" }),
    button("−", thenRedraw(() => camera.zoomBy(1 / 1.6)), { "aria-label": "Zoom out" }),
    button("Selection", thenRedraw(() => (store.selection.length ? camera.show(store.selection) : camera.reset())), { title: "Zoom to the selection" }),
    button("Whole map", thenRedraw(() => camera.reset())),
    lasso,
    look.showsLinks && toggle("Links", true, "Draw a sample of the links", (isOn) => {
      look.showsLinks = isOn;
      redraw();
    }),
    colorMenu(store),
  );
  return element("section", { class: "wgc-map", "aria-label": "Map" }, tools, surface, legend);
}
