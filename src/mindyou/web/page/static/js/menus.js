// Menus are <details> elements. This closes one on a click or focus elsewhere, and moves through it with the arrow
// keys.

const openMenu = () => document.querySelector(".menu[open]");

export function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus({ preventScroll: true });
    menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => closeMenus(target.closest(".menu")));
document.addEventListener("keyup", ({ key, target }) => key === "Tab" && closeMenus(target.closest(".menu")));

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !openMenu()) return;
  event.preventDefault();
  const stops = [...openMenu().querySelectorAll("summary, a, button")];
  stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
});

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target === openMenu()) target.querySelector(".menu-items").scrollIntoView({ block: "nearest" });
  },
  true,
);
