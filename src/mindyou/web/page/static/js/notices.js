// Toasts, and the confirmation dialog. Their content is always set as text, never as HTML.

const BRIEF_MILLISECONDS = 6000;
const LONG_MILLISECONDS = 15000;

/** Turns an engine message, which is written for a terminal, into nodes: capitalised, with backticks as <code>. */
export function prose(sentence) {
  const capitalised = sentence.replace(/^[a-z](?=[a-z]*[ ,])/, (letter) => letter.toUpperCase());
  return capitalised.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", part) : part));
}

export function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

/** Shows a toast. A refusal stays until it is dismissed or replaced. `undo`, if given, is called by the Undo button. */
export function toast({ message, warnings = [], undo, refused = false }) {
  if (!document.getElementById("toast")) return;
  const made = document.getElementById("toast").content.firstElementChild.cloneNode(true);
  made.classList.toggle("refused", refused);
  const lines = [refused ? prose(message) : [message], ...warnings.map(prose)];
  made.querySelector(".toast-words").append(...lines.map((line) => element("p", ...line)));
  made.querySelector("[data-dismiss]").addEventListener("click", () => made.remove());
  const undoButton = made.querySelector("[data-undo]");
  if (undo) undoButton.addEventListener("click", undo, { once: true });
  else undoButton.remove();
  document.getElementById("toasts").replaceChildren(made);
  if (refused) return;
  const timer = setInterval(() => {
    if (made.matches(":hover, :focus-within")) return;
    made.remove();
    clearInterval(timer);
  }, undo || warnings.length ? LONG_MILLISECONDS : BRIEF_MILLISECONDS);
}

export function ask(heading, detail) {
  const dialog = document.getElementById("question");
  document.getElementById("question-heading").textContent = heading;
  document.getElementById("question-detail").textContent = detail;
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
