// The exact Q-values of the cell that is pointed at, tapped or typed.
import { dataOf, element, numberText, withAttributes } from "./elements.js";

export function startLookup(form) {
  const { actions, states, cells, isWhole } = dataOf(form);
  const { x, z, best } = form.elements;
  const board = form.querySelector(".board");
  const valueText = (value) => (value === null ? "unknown" : numberText(value, 6));

  function show() {
    if (!(x.value && z.value && form.checkValidity())) return;
    const columns = (cells[`${x.valueAsNumber},${z.valueAsNumber}`] ?? []).map(([state, ...values]) => ({
      name: states[state],
      values,
      highest: Math.max(...values.filter((value) => value !== null)),
    }));
    const side = Math.max(1, board.viewBox.baseVal.width / 60);
    const corner = { x: x.value - side / 2, y: z.value - side / 2 };
    withAttributes(form.querySelector(".chosen"), { ...corner, width: side, height: side });
    best.value = `At x ${x.value}, z ${z.value}, ${verdict(columns)}.`;

    const header = ["action", ...columns.map(({ name }) => name)];
    const cell = ({ values, highest }, action) =>
      element("td", [valueText(values[action])], values[action] === highest ? { class: "best" } : {});
    const rows = actions.map((name, action) =>
      element("tr", [
        element("th", [name], { scope: "row" }),
        ...columns.map((column) => cell(column, action)),
      ]),
    );
    form.querySelector("thead").replaceChildren(
      element(
        "tr",
        header.map((name) => element("th", [name], { scope: "col" })),
      ),
    );
    form.querySelector("tbody").replaceChildren(...rows);
  }

  function verdict(columns) {
    if (!columns.length)
      return isWhole ? "the learner has no values" : "this page has no values; see q_table.csv";
    if (columns.length > 1) return `the learner has values for ${columns.length} states`;
    const [{ values, highest }] = columns;
    if (!values.includes(highest)) return "no action's value is known";
    return `the best action is ${actions[values.indexOf(highest)]}, worth ${valueText(highest)}`;
  }

  function point({ clientX, clientY }) {
    const place = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM().inverse());
    const within = (input, value) => Math.min(Math.max(Math.round(value), input.min), input.max);
    x.value = within(x, place.x);
    z.value = within(z, place.y);
    show();
  }

  // A click holds its cell until the pointer has left, so that it can be taken to the table.
  let isHeld = false;
  board.addEventListener("pointermove", (event) => isHeld || event.pointerType !== "mouse" || point(event));
  board.addEventListener("click", (event) => {
    point(event);
    isHeld = true;
  });
  board.addEventListener("pointerleave", () => {
    isHeld = false;
  });
  form.addEventListener("input", show);
  show();
}
