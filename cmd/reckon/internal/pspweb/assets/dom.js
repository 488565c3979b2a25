// People's text only ever enters the page as text nodes, never as markup.
export const $ = selector => document.querySelector(selector);

export function element(tag, attributes, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// fill gives parent these children, and leaves alone those that are as they
// were, so that a refresh disturbs no focus, selection or click.
export function fill(parent, children) {
  children.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

export function write(selector, text) {
  fill($(selector), text ? [document.createTextNode(text)] : []);
}

// keepingFocus redraws the page. If that takes the focused control away, focus
// goes to its successor of the same id, or else to the section that held it.
export function keepingFocus(redraw) {
  const focused = document.activeElement;
  const section = focused.closest("section");
  redraw();
  if (focused.checkVisibility()) return;
  const heirs = [document.getElementById(focused.id), section, $("#timer")];
  heirs.find(heir => heir?.checkVisibility())?.focus({preventScroll: true});
}

export const sentence = text => text.replace(/^[a-z]/, first => first.toUpperCase());

export const count = (n, one, many = one + "s") => `${n} ${n === 1 ? one : many}`;

export const valuesOf = form => Object.fromEntries(new FormData(form));

// labelsOf gives each field's name on the page, for the server's messages.
export function labelsOf(form) {
  return Object.fromEntries([...form.querySelectorAll("label")].map(label => [label.control.name, `“${label.firstChild.textContent}”`]));
}
