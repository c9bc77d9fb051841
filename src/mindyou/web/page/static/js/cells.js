// A grid of buttons is one stop for Tab; the arrow keys move within it.

/** How many cells this key moves by, or undefined. */
export function stepOf({ key }, grid) {
  const columns = Number(getComputedStyle(grid).getPropertyValue("--columns"));
  return { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
}

export function markCells(grid, chosen, stop = chosen ?? grid.firstElementChild) {
  for (const cell of grid.children) {
    cell.setAttribute("aria-pressed", cell === chosen);
    cell.tabIndex = cell === stop ? 0 : -1;
  }
}
