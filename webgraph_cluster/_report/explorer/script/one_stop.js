// A tree or a table as one stop of the Tab key, within which the arrows move.

const CONTROLS = "a[href], button:not(:disabled), input";
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [-Infinity, 0], End: [Infinity, 0] };

/** `lines` and `first` are selectors: for the rows, and for where the focus enters.
 *
 * Return a function to call whenever the rows have changed.
 */
export function oneStop(container, lines, first) {
  const controlsOf = (line) => [...(line.matches("[tabindex]") ? [line] : []), ...line.querySelectorAll(CONTROLS)];
  const within = (list, place) => list[Math.min(Math.max(place, 0), list.length - 1)];
  let stop = null;
  const setStop = (control) => {
    if (stop) stop.tabIndex = -1;
    stop = control;
    if (stop) stop.tabIndex = 0;
  };
  container.addEventListener("focusin", ({ target }) => target.closest(lines) && setStop(target));
  container.addEventListener("keydown", (event) => {
    const line = event.target.closest(lines);
    if (!line || !(event.key in ARROWS) || event.altKey || event.ctrlKey || event.metaKey) return;
    const [down, right] = ARROWS[event.key];
    const shown = [...container.querySelectorAll(lines)].filter((each) => each.offsetParent);
    const [own, others] = [line, within(shown, shown.indexOf(line) + down)].map(controlsOf);
    const twin = down && event.target.matches(first) && others.find((control) => control.matches(first));
    (twin || within(others, own.indexOf(event.target) + right))?.focus();
    event.preventDefault();
  });
  return () => {
    for (const control of container.querySelectorAll(CONTROLS)) control.tabIndex = -1;
    setStop(container.contains(stop) && stop.offsetParent ? stop : (container.querySelector(first) ?? container.querySelector(CONTROLS)));
  };
}
