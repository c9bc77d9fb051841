// Keyboard movement in a grid of buttons: the whole grid is one Tab stop, and the arrow keys move within it.

/** Returns how many cells this key moves the focus by, or undefined if it is not an arrow key. */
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
