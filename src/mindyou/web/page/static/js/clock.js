// <clock-picker>: buttons that set the hour and minute of the time field inside it. Other minutes, and seconds, can be
// typed in the field.

import { markCells, stepOf } from "./cells.js";
import { enter } from "./forms.js";

class ClockPicker extends HTMLElement {
  #input;
  #grids;

  connectedCallback() {
    if (this.#input) return;
    this.#input = this.querySelector("input");
    this.#grids = [...this.querySelectorAll('[role="group"]')];
    this.#mark();
    this.#input.addEventListener("input", () => this.#mark());
    this.#grids.forEach((grid, part) => {
      grid.addEventListener("click", ({ target }) => {
        if (target !== grid) enter(this.#input, (this.#parts() ?? ["09", "00"]).with(part, target.textContent).join(":"));
      });
      grid.addEventListener("keydown", (event) => {
        const step = stepOf(event, grid);
        if (!step) return;
        event.preventDefault();
        const cells = [...grid.children];
        cells[cells.indexOf(event.target) + step]?.focus();
      });
    });
  }

  #parts() {
    const found = /^(\d\d?):(\d\d)/.exec(this.#input.value.normalize("NFKC").trim());
    return found && [found[1].padStart(2, "0"), found[2]];
  }

  #mark() {
    this.#grids.forEach((grid, part) => {
      const wanted = this.#parts()?.[part];
      markCells(grid, [...grid.children].find((cell) => cell.textContent === wanted));
    });
  }
}

customElements.define("clock-picker", ClockPicker);
