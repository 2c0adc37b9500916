// Building elements. Users' text reaches the page only as text nodes, which are never parsed.

const SVG_TAGS = new Set(["svg", "path", "line", "circle", "text", "g"]);

/** Make an element. Properties named on… are listeners, and false or null ones are left out. */
export function element(tag, properties = {}, ...children) {
  const made = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(made.style, value);
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  return fill(made, children);
}

/** Replace an element's children. They may be nested in arrays, or be false for nothing. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return parent;
}

export function button(text, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, text);
}

/** Users' text, which runs in its own direction whatever stands around it. */
export function userText(text, properties = {}) {
  return element("bdi", properties, text);
}

export function swatch(color) {
  return element("span", { class: "wgc-swatch", style: { background: color } });
}
