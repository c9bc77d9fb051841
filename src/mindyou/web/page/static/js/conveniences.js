// Keyboard shortcuts, and buttons that need no server.

import { enter } from "./forms.js";
import { toast } from "./notices.js";

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select, dialog *") || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "z") document.querySelector("#toasts [data-undo]")?.click();
    return;
  }
  const field = document.getElementById({ n: "new", "/": "search" }[event.key]);
  if (!field) return;
  event.preventDefault();
  field.focus();
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.fill) fill(button);
  if (button?.dataset.check) check(button);
  if (button?.dataset.copy) copy(button);
});

function fill(button) {
  const field = document.getElementById(button.dataset.fill);
  enter(field, button.textContent);
  field.focus();
}

function check(button) {
  const boxes = button.parentElement.querySelectorAll("input");
  for (const box of boxes) box.checked = button.dataset.check.split(" ").includes(box.value);
  boxes[0].dispatchEvent(new Event("input", { bubbles: true }));
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.textContent);
    toast({ message: button.dataset.copied });
  } catch {
    // The clipboard API needs HTTPS or localhost. Without it, select the text so that the user can copy it.
    getSelection().selectAllChildren(source);
  }
}
