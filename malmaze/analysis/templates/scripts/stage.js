// The player's pictures: the map, the heights along the episode, and the first-person view.
import { shape, withAttributes } from "./elements.js";
import { zombiesAt } from "./moments.js";

const CLOSE_UP = 25; // cells a side
const TURNS = { east: 0, south: 90, west: 180, north: 270 };

export class Stage {
  constructor(form, data) {
    this.part = (selector) => form.querySelector(selector);
    this.data = data;
    this.wholeBox = this.part(".board").getAttribute("viewBox");
  }

  showRun(moments, isRoute) {
    this.moments = moments;
    this.part(".ahead").replaceChildren(...this.trail(moments.length - 1));
    this.showHeights();
    if (this.data.frames.length) this.part(".first-person").hidden = !isRoute;
  }

  showStep(step, isNear) {
    const now = this.moments[step];
    const nearBox = `${now.x - CLOSE_UP / 2} ${now.z - CLOSE_UP / 2} ${CLOSE_UP} ${CLOSE_UP}`;
    const board = withAttributes(this.part(".board"), { viewBox: isNear ? nearBox : this.wholeBox });
    // In a large maze, lines and figures are larger than a cell, or they could not be seen.
    const radius = Math.max(0.3, Math.max(board.viewBox.baseVal.width, board.viewBox.baseVal.height) / 100);
    board.setAttribute("stroke-width", radius / 3);

    const trail = this.trail(step);
    this.part(".taken").replaceChildren(...trail);
    const d = trail.map((path) => path.getAttribute("d")).join("");
    withAttributes(this.part(".edge"), { d, "stroke-width": radius * 0.6 });

    const square = ([x, z], half) =>
      shape("rect", { x: x - half, y: z - half, width: 2 * half, height: 2 * half });
    this.part(".zombies").replaceChildren(
      ...zombiesAt(step, this.data).map((place) => square(place, radius)),
    );
    this.part(".collected").replaceChildren(
      ...now.prizes.map((prize) => square(this.data.prizes[prize], 0.5)),
    );
    const transform = `translate(${now.x} ${now.z}) scale(${radius}) rotate(${TURNS[now.heading] ?? 0})`;
    withAttributes(this.part(".agent"), { transform });
    withAttributes(this.part(".agent path"), { visibility: now.heading ? "visible" : "hidden" });
    withAttributes(this.part(".heights line"), { x1: step, x2: step });
    if (this.data.frames.length) this.showFrame(step);
  }

  // One path for each style of step, up to this one. A step that is taken again is drawn once.
  trail(lastStep) {
    const strokes = new Map(Object.keys(this.data.colours).map((style) => [style, new Set()]));
    for (let step = 1; step <= lastStep; step++) {
      const { x, z } = this.moments[step - 1];
      const { style, path } = this.moments[step].kind;
      strokes.get(style).add(`M${x} ${z}${path}`);
    }
    return [...strokes].map(([style, each]) =>
      shape("path", { d: [...each].join(""), stroke: this.data.colours[style], class: style }),
    );
  }

  showHeights() {
    const heights = this.moments.map((moment) => moment.y);
    const low = heights.reduce((a, b) => Math.min(a, b));
    const high = heights.reduce((a, b) => Math.max(a, b));
    this.part(".heights").hidden = low === high;
    withAttributes(this.part(".heights svg"), {
      viewBox: `0 ${-high} ${heights.length - 1} ${high - low || 1}`,
    });
    withAttributes(this.part(".heights path"), {
      d: `M${heights.map((y, step) => `${step} ${-y}`).join("L")}`,
    });
    withAttributes(this.part(".heights line"), { y1: -high, y2: -low });
    this.part(".heights figcaption").textContent = `The height by step, between ${low} and ${high}`;
  }

  showFrame(step) {
    const [shown, picture] = this.data.frames.findLast(([first]) => first <= step);
    this.part(".first-person img").src = picture;
    this.part(".first-person figcaption").textContent = `What the agent sees at step ${shown}`;
  }
}
