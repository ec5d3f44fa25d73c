// Building elements. Text is only ever set as text.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

// Replace an element's children, keeping the keyboard's focus on the control of the same id.
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus();
}

// A function that fills an element, but only when what it shows has changed, so that no click is lost.
export function filler(element) {
  let shown;
  return (data, build) => {
    const wanted = JSON.stringify(data);
    if (wanted !== shown) fill(element, build());
    shown = wanted;
  };
}

export const button = (id, label, onclick, more = {}) => h("button", { id, type: "button", onclick, ...more }, label);

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

export function choice(id, options, chosen, onchange) {
  const entries = options.map(([value, text]) => h("option", { value, selected: `${value}` === `${chosen}` }, text));
  return h("select", { id, onchange: (event) => onchange(event.target.value) }, entries);
}

export function numberBox(id, value, onchange, more = {}) {
  const changed = ({ target }) => target.value !== "" && target.reportValidity() && onchange(target.valueAsNumber);
  return h("input", { id, type: "number", step: "any", value, onchange: changed, ...more });
}

export function tick(id, label, checked, onchange, more = {}) {
  const box = h("input", { id, type: "checkbox", checked, onchange: () => onchange(box.checked), ...more });
  return h("label.tick", {}, box, label);
}

export function press(element, isPressed) {
  element.setAttribute("aria-pressed", Boolean(isPressed));
}
