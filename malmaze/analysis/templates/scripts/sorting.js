// Tables that sort by the column whose heading is chosen.

const WORDS = { never: Infinity, none: -Infinity, no: -Infinity, failed: -Infinity, "-": -Infinity };

function sortKey(cell) {
  const [first] = cell.textContent.split(" ");
  if (Object.hasOwn(WORDS, first)) return WORDS[first];
  const number = Number(first.replace(/[,%<>]/g, ""));
  return Number.isNaN(number) ? cell.textContent : number;
}

function compare(a, b) {
  if (typeof a === "number" && typeof b === "number") return a === b ? 0 : a - b;
  return String(a).localeCompare(String(b), "en", { numeric: true });
}

export function startSorting(table) {
  const [body] = table.tBodies;
  const rows = [...body.rows]; // ties keep this order
  const headings = [...table.tHead.rows[0].cells];
  for (const [column, heading] of headings.entries()) {
    heading.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const keyed = rows.map((row) => ({ row, key: sortKey(row.cells[column]) }));
      keyed.sort((a, b) => sign * compare(a.key, b.key));
      body.append(...keyed.map(({ row }) => row));
    });
  }
}
