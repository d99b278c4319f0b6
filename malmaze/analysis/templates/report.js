const ENDINGS = { goal: "reached a goal", hazard: "died", zombie: "was caught", "cut-off": "was cut off" };

for (const slider of document.querySelectorAll(".player input")) {
  const part = (selector) => slider.parentElement.querySelector(selector);
  const { total, shown } = JSON.parse(part("script").textContent);
  const dot = Number(part("svg").dataset.dot);
  const set = (element, attributes) => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const square = ([x, z]) =>
    set(document.createElementNS(part("svg").namespaceURI, "rect"), { x: x - dot, y: z - dot, width: 2 * dot, height: 2 * dot });
  const show = () => {
    const [number, reward, ending, steps, points, zombies] = shown[slider.value - 1];
    const [cx, cy] = points.slice(points.lastIndexOf(" ") + 1).split(",");
    set(part("polyline"), { points });
    set(part("circle"), { cx, cy, r: dot });
    part(".zombies").replaceChildren(...zombies.map(square));
    part("output").textContent = `Run ${number} of ${total} ${ENDINGS[ending]} at step ${steps}, with reward ${reward}`;
  };
  slider.addEventListener("input", show);
  show();
}
