// Places a conversation's list of reminders beside its row in the sidebar. The style sheet shows it.

const MARGIN = 8;

function place({ target }) {
  const row = target.closest?.(".recent li");
  const peek = row?.querySelector(".peek");
  if (!peek) return;
  delete row.closest(".recent").dataset.dismissed;
  const top = Math.min(row.getBoundingClientRect().top - MARGIN, innerHeight - peek.offsetHeight - MARGIN);
  // On the root, which a redraw leaves alone.
  document.documentElement.style.setProperty("--peek-top", `${top}px`);
}

document.addEventListener("pointerover", place);
document.addEventListener("focusin", place);
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector(".recent")?.setAttribute("data-dismissed", "");
});
