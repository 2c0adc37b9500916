// The map's dots and links, on a canvas.
import { channels } from "./coloring.js";

const FADED = 0.16;
// More dots than this are written as pixels, which is many times quicker than drawing them.
const MOST_CIRCLES = 6000;
const MOST_LINKS = 1500;
export const [LINK_OUT, LINK_IN] = ["#d55e00", "#0072b2"];

export function dotRadius(camera) {
  return Math.min(Math.max(0.36 * Math.sqrt(camera.roomPerPage), 0.6), 6);
}

function drawPixels(context, camera, layers, ratio) {
  const { width, height } = context.canvas;
  const image = context.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const side = Math.max(Math.round(1.8 * dotRadius(camera) * ratio), 1);
  for (const { rgb, opacity, rows } of layers) {
    const value = (Math.round(255 * opacity) << 24) | (rgb[2] << 16) | (rgb[1] << 8) | rgb[0];
    for (const row of rows) {
      const left = Math.round(camera.screenX(row) * ratio - side / 2);
      const top = Math.round(camera.screenY(row) * ratio - side / 2);
      if (left < 0 || top < 0 || left + side > width || top + side > height) continue;
      for (let y = top; y < top + side; y++) {
        for (let x = left; x < left + side; x++) pixels[y * width + x] = value;
      }
    }
  }
  context.putImageData(image, 0, 0);
}

function circles(context, camera, rows, radius) {
  context.beginPath();
  for (const row of rows) {
    const [x, y] = [camera.screenX(row), camera.screenY(row)];
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
}

function drawLines(context, camera, pairs, color, opacity) {
  Object.assign(context, { strokeStyle: color, globalAlpha: opacity, lineWidth: 1 });
  // One path for each, as a single long path is slow to rasterise.
  for (const [source, target] of pairs) {
    context.beginPath();
    context.moveTo(camera.screenX(source), camera.screenY(source));
    context.lineTo(camera.screenX(target), camera.screenY(target));
    context.stroke();
  }
  context.globalAlpha = 1;
}

/** An even sample of the links from some pages. */
function someLinks({ links: { starts, targets } }, rows) {
  const count = rows.reduce((sum, row) => sum + starts[row + 1] - starts[row], 0);
  const [step, pairs] = [Math.ceil(count / MOST_LINKS), []];
  for (const row of rows) {
    for (let at = Math.ceil(starts[row] / step) * step; at < starts[row + 1]; at += step) pairs.push([row, targets[at]]);
  }
  return pairs;
}

export function drawMap(canvas, camera, store, { classes, isDark, showsLinks, pageLinks }) {
  const [context, ratio] = [canvas.getContext("2d"), canvas.width / camera.width];
  const [faded, strong] = [[], []];
  for (const { color, rows } of classes) {
    const [rgb, matching, others] = [channels(color, isDark), [], []];
    for (const row of rows) {
      if (camera.isInSight(row)) (store.isMatch[row] ? matching : others).push(row);
    }
    faded.push({ rgb, opacity: FADED, rows: others });
    strong.push({ rgb, opacity: 1, rows: matching });
  }
  const [layers, ink] = [[...faded, ...strong], isDark ? "#ffffff" : "#000000"];
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, camera.width, camera.height);
  if (layers.reduce((sum, { rows }) => sum + rows.length, 0) > MOST_CIRCLES) {
    drawPixels(context, camera, layers, ratio);
  } else {
    for (const { rgb, opacity, rows } of layers) {
      context.fillStyle = `rgb(${rgb.join(" ")} / ${opacity})`;
      circles(context, camera, rows, dotRadius(camera));
      context.fill();
    }
  }
  context.globalCompositeOperation = "destination-over";
  if (pageLinks) {
    drawLines(context, camera, pageLinks.from.slice(0, MOST_LINKS), LINK_OUT, 0.7);
    drawLines(context, camera, pageLinks.to.slice(0, MOST_LINKS), LINK_IN, 0.7);
  } else if (showsLinks) {
    const pairs = someLinks(store.corpus, [].concat(...strong.map(({ rows }) => rows)));
    drawLines(context, camera, pairs, ink, Math.min(0.5, 2.2 / Math.sqrt(pairs.length)));
  }
  context.globalCompositeOperation = "source-over";
  Object.assign(context, { strokeStyle: ink, lineWidth: 2 });
  circles(context, camera, store.page < 0 ? store.ticked : [...store.ticked, store.page], dotRadius(camera) + 3);
  context.stroke();
}
