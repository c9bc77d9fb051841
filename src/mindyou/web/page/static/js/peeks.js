// Positions the pop-up list of a conversation's reminders beside its sidebar row. CSS shows and hides the list.

const MARGIN = 8;

function place({ target }) {
  const row = target.closest?.(".recent li");
  const peek = row?.querySelector(".peek");
  if (!peek) return;
  delete row.closest(".recent").dataset.dismissed;
  const top = Math.min(row.getBoundingClientRect().top - MARGIN, innerHeight - peek.offsetHeight - MARGIN);
  // Set it on the root element, whose style a redraw does not reset.
  document.documentElement.style.setProperty("--peek-top", `${top}px`);
}

document.addEventListener("pointerover", place);
document.addEventListener("focusin", place);
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector(".recent")?.setAttribute("data-dismissed", "");
});
