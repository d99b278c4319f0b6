// Small helpers for the page's elements. Text is only ever set as text.

export function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function shape(name, attributes) {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", name), attributes);
}

export function element(name, children, attributes = {}) {
  const made = withAttributes(document.createElement(name), attributes);
  made.append(...children);
  return made;
}

export function dataOf(form) {
  return JSON.parse(form.querySelector("script").textContent);
}

export function numberText(value, digits = 3) {
  return (value + 0).toLocaleString("en", { maximumFractionDigits: digits });
}
