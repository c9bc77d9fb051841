// Selecting several reminders. The bar's buttons are ordinary posts, and this puts the chosen ids in their bodies.

const chosen = new Set();
const boxes = () => [...document.querySelectorAll(".pick input")];
const root = document.documentElement;
let lastClicked;

/** Makes the boxes, the count and the buttons agree with `chosen`. A reminder that has left the page is dropped. */
function show() {
  const bar = document.getElementById("selection");
  if (!bar) return;
  for (const box of boxes()) box.checked = chosen.has(box.value);
  const ids = boxes().filter((box) => box.checked).map((box) => box.value);
  for (const id of chosen) if (!ids.includes(id)) chosen.delete(id);
  const count = bar.querySelector("[data-count]");
  const counted = count.dataset.count.replace("#", ids.length);
  if (count.textContent !== counted) count.textContent = counted;
  const isAll = ids.length > 0 && ids.length === boxes().length;
  Object.assign(document.getElementById("select-all"), { checked: isAll, indeterminate: ids.length > 0 && !isAll });
  document.getElementById("select").setAttribute("aria-pressed", "selecting" in root.dataset);
  for (const button of bar.querySelectorAll("[data-post]")) {
    button.disabled = !ids.length;
    button.dataset.body = JSON.stringify({ ...JSON.parse(button.dataset.body), ids });
  }
}

function setSelecting(on) {
  root.toggleAttribute("data-selecting", on);
  chosen.clear();
  show();
}

function choose(some, on) {
  for (const { value } of some) chosen[on ? "add" : "delete"](value);
  show();
}

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.id === "select") setSelecting(!("selecting" in root.dataset));
  if (target.id === "select-all") choose(boxes(), target.checked);
  if (!target.matches(".pick input")) return;
  const ends = [target, shiftKey && lastClicked?.isConnected ? lastClicked : target].map((box) => boxes().indexOf(box));
  lastClicked = target;
  choose(boxes().slice(Math.min(...ends), Math.max(...ends) + 1), target.checked);
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !("selecting" in root.dataset) || document.querySelector("dialog[open]")) return;
  setSelecting(false);
  document.getElementById("select").focus();
});

document.addEventListener("drawn", show);
