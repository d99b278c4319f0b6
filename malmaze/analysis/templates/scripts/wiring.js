// The files of this folder become one script, in the order of their names. This one must be the last.
import { startLookup } from "./lookup.js";
import { startPlayer } from "./player.js";
import { startSorting } from "./sorting.js";

for (const form of document.forms) form.addEventListener("submit", (event) => event.preventDefault());
document.querySelectorAll(".sortable").forEach(startSorting);
document.querySelectorAll(".player").forEach(startPlayer);
document.querySelectorAll(".lookup").forEach(startLookup);
