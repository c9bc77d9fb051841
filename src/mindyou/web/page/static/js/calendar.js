// <month-calendar>: a month of days for the date field inside it. Dates are held as midnight UTC, so that the
// browser's own zone cannot move them.

import { markCells, stepOf } from "./cells.js";
import { enter } from "./forms.js";
import { element } from "./notices.js";

const DAY = 86_400_000;
const CELLS = 42;
const textOf = (day) => day.toISOString().slice(0, 10);
const later = (day, days) => new Date(day.getTime() + days * DAY);

function dayOf(text) {
  const day = new Date(`${text}T00:00Z`);
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(day.getTime()) ? day : null;
}

function monthsLater(day, months) {
  const last = new Date(Date.UTC(day.getUTCFullYear(), day.getUTCMonth() + months + 1, 0));
  return later(last, Math.min(0, day.getUTCDate() - last.getUTCDate()));
}

class MonthCalendar extends HTMLElement {
  #input;
  #grid;
  #cursor;

  connectedCallback() {
    if (this.#input) return;
    this.#input = this.querySelector("input");
    this.#grid = this.querySelector('[role="group"]');
    this.#show(dayOf(this.#input.value) ?? dayOf(this.dataset.today));
    this.#input.addEventListener("input", () => this.#show(dayOf(this.#input.value) ?? this.#cursor));
    this.#grid.addEventListener("keydown", (event) => this.#move(event));
    this.addEventListener("click", ({ target }) => {
      const { turn, day } = target.closest("button")?.dataset ?? {};
      if (turn) this.#show(monthsLater(this.#cursor, Number(turn)));
      if (day) enter(this.#input, day);
    });
  }

  #move(event) {
    const days = stepOf(event, this.#grid);
    const months = { PageUp: -1, PageDown: 1 }[event.key];
    if (!days && !months) return;
    event.preventDefault();
    this.#show(days ? later(this.#cursor, days) : monthsLater(this.#cursor, months));
  }

  #show(cursor) {
    this.#cursor = cursor;
    const format = (options) => new Intl.DateTimeFormat(document.documentElement.lang, { timeZone: "UTC", ...options });
    this.querySelector("[data-month]").textContent = format({ year: "numeric", month: "long" }).format(cursor);
    const first = later(cursor, 1 - cursor.getUTCDate());
    const monday = later(first, -((first.getUTCDay() + 6) % 7));
    const names = format({ dateStyle: "full" });
    const cells = Array.from({ length: CELLS }, (_, index) => this.#cell(later(monday, index), names));
    const hadFocus = this.#grid.contains(document.activeElement);
    const cellOf = (text) => cells.find((cell) => cell.dataset.day === text);
    this.#grid.replaceChildren(...cells);
    markCells(this.#grid, cellOf(this.#input.value), cellOf(textOf(cursor)));
    if (hadFocus) cellOf(textOf(cursor)).focus();
  }

  #cell(day, names) {
    const cell = element("button", day.getUTCDate());
    cell.type = "button";
    cell.dataset.day = textOf(day);
    cell.setAttribute("aria-label", names.format(day));
    cell.classList.toggle("outside", day.getUTCMonth() !== this.#cursor.getUTCMonth());
    if (textOf(day) === this.dataset.today) cell.setAttribute("aria-current", "date");
    return cell;
  }
}

customElements.define("month-calendar", MonthCalendar);
