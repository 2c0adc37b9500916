// Dragging, pinching, the wheel, the keyboard and the lasso.
import { LEAST_ZOOM } from "./camera.js";

const LEAST_DRAG = 4;
const KEY_PANS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const KEY_ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

export function isInside(polygon, x, y) {
  let crossings = 0;
  for (let i = 0, j = polygon.length - 1; i < polygon.length; j = i++) {
    const [a, b] = [polygon[i], polygon[j]];
    if (a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y)) crossings++;
  }
  return crossings % 2 === 1;
}

/** `actions` has moved(), hover(point), click(point), isLasso(), trace(points) and lasso(points). */
export function handleGestures(surface, camera, actions) {
  const pointers = new Map();
  let [trail, isLasso] = [[], false];
  const pointOf = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

  surface.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    isLasso = pointers.size === 1 && (event.shiftKey || actions.isLasso());
    trail = pointers.size === 1 ? [pointOf(event)] : [];
    actions.hover(null);
  });
  surface.addEventListener("pointermove", (event) => {
    const [point, last] = [pointOf(event), pointers.get(event.pointerId)];
    if (!last) return actions.hover(point);
    const other = [...pointers.values()].find((each) => each !== last);
    pointers.set(event.pointerId, point);
    if (trail.length && apart(trail.at(-1), point) > LEAST_DRAG) trail.push(point);
    if (isLasso) return actions.trace(trail);
    if (other) camera.zoomBy(apart(point, other) / (apart(last, other) || 1), other.x, other.y);
    else camera.pan(point.x - last.x, point.y - last.y);
    return actions.moved();
  });
  surface.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId)) return;
    actions.trace([]);
    if (trail.length === 1) actions.click(trail[0]);
    else if (isLasso) actions.lasso(trail);
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId) && actions.trace([]));
  surface.addEventListener("pointerleave", () => actions.hover(null));
  surface.addEventListener("wheel", (event) => {
    const [{ x, y }, before] = [pointOf(event), camera.zoom];
    // With the whole map in sight, the wheel scrolls on past it.
    if (event.deltaY > 0 && before <= LEAST_ZOOM) return;
    event.preventDefault();
    camera.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), x, y);
    if (camera.zoom <= 1 && event.deltaY > 0) camera.center();
    actions.hover(null);
    actions.moved();
  }, { passive: false });
  surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key in KEY_PANS) camera.pan(...KEY_PANS[event.key]);
    else if (event.key in KEY_ZOOMS) camera.zoomBy(KEY_ZOOMS[event.key]);
    else return;
    event.preventDefault();
    actions.moved();
  });
}
