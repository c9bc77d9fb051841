// <zone-picker>: a searchable list of time zones, with the browser's own and five recent ones on top.
// <zone-offer>: shown when the browser's clock differs from the owner's.

import { enter } from "./forms.js";
import { element } from "./notices.js";

const HERE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const RECENT = "mindyou.zones";
const MOST_RECENT = 5;
const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/[_/]/g, " ").trim();
let zones = [];

function recent(chosen) {
  try {
    const names = [...new Set([chosen, ...JSON.parse(localStorage.getItem(RECENT) ?? "[]")])].filter(Boolean);
    if (chosen) localStorage.setItem(RECENT, JSON.stringify(names.slice(0, MOST_RECENT)));
    return names;
  } catch {
    return []; // A browser may refuse storage.
  }
}

class ZonePicker extends HTMLElement {
  #value;
  #box;
  #list;
  #matches = [];
  #active = 0;
  #openings = 0;

  connectedCallback() {
    if (this.#box) return;
    [this.#value, this.#box] = this.querySelectorAll("input");
    this.#list = this.querySelector("ul");
    this.#box.value = this.#value.value ||= HERE;
    this.#value.addEventListener("change", () => (this.#box.value = this.#value.value));
    this.#box.addEventListener("focus", () => this.#box.select());
    this.#box.addEventListener("click", () => this.#open());
    this.#box.addEventListener("input", () => this.#open());
    this.#box.addEventListener("keydown", (event) => this.#press(event));
    this.#box.addEventListener("blur", () => this.#close(this.#onlyMatch()));
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
    this.#list.addEventListener("click", ({ target }) => this.#close(target.closest("li")?.dataset.zone));
  }

  get #isOpen() {
    return this.#box.getAttribute("aria-expanded") === "true";
  }

  get #words() {
    return this.#box.value === this.#value.value ? "" : plain(this.#box.value);
  }

  async #open() {
    const mine = ++this.#openings;
    if (!zones.length) zones = await fetch("/zones").then((response) => (response.ok ? response.json() : []), () => []);
    // It may have been closed while the list was on its way.
    if (mine !== this.#openings || document.activeElement !== this.#box) return;
    this.#matches = this.#search();
    this.#list.replaceChildren(...this.#matches.map((zone, index) => this.#option(zone, index)));
    this.#list.hidden = !this.#matches.length;
    this.querySelector("p").hidden = this.#matches.length > 0;
    this.#expand(true);
    this.#activate(this.#words ? 0 : this.#matches.findIndex(({ name }) => name === this.#value.value));
  }

  #search() {
    const tops = [...new Set([HERE, ...recent(), this.#value.value])];
    const all = [
      ...tops.map((name) => zones.find((zone) => zone.name === name) ?? { name, searched: name, offset: "", places: "" }),
      ...zones.filter(({ name }) => !tops.includes(name)),
    ];
    const found = all.filter((zone) => this.#words.split(" ").every((word) => plain(zone.searched).includes(word)));
    const isExact = ({ name }) => plain(name) === this.#words;
    const rank = (zone) => 4 * isExact(zone) + 2 * tops.includes(zone.name) + Boolean(this.#words && zone.places);
    return found.sort((one, other) => rank(other) - rank(one));
  }

  #option({ name, places, offset }, index) {
    const why = name === HERE ? this.dataset.here : recent().includes(name) && this.dataset.recent;
    const option = element("li", element("span", name), element("small", why || places), element("small", offset));
    option.id = `zone-${index}`;
    option.dataset.zone = name;
    option.setAttribute("role", "option");
    return option;
  }

  #press(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && this.#isOpen) this.#activate(this.#active + step);
    else if (step) this.#open();
    else if (event.key === "Escape") this.#close();
    else if (event.key === "Enter" && this.#isOpen) this.#close(this.#matches[this.#active]?.name ?? this.#onlyMatch());
    else if (event.key === "Enter" && this.#words) this.#close(this.#onlyMatch());
    else return;
    event.preventDefault();
  }

  #activate(index) {
    this.#active = Math.max(0, Math.min(index, this.#matches.length - 1));
    const options = [...this.#list.children];
    options.forEach((option, each) => option.setAttribute("aria-selected", each === this.#active));
    const option = options[this.#active];
    if (!option) return this.#box.removeAttribute("aria-activedescendant");
    this.#box.setAttribute("aria-activedescendant", option.id);
    this.#list.scrollIntoView({ block: "nearest" });
    option.scrollIntoView({ block: "nearest" });
  }

  /** Returns the zone that the typed text identifies. Other text is returned as it is, for the server to refuse. */
  #onlyMatch() {
    if (!this.#words) return undefined;
    const [first, second] = this.#search();
    if (zones.length && first && (!second || plain(first.name) === this.#words)) return first.name;
    return this.#box.value.trim();
  }

  #close(chosen) {
    this.#openings++;
    this.#expand(false);
    this.#box.removeAttribute("aria-activedescendant");
    this.#box.value = chosen ?? this.#value.value;
    if (!chosen || chosen === this.#value.value) return;
    if (zones.some(({ name }) => name === chosen)) recent(chosen);
    enter(this.#value, chosen);
  }

  #expand(open) {
    this.#box.setAttribute("aria-expanded", open);
    this.#list.parentElement.hidden = !open;
  }
}

class ZoneOffer extends HTMLElement {
  connectedCallback() {
    const now = new Date();
    this.querySelector("button").dataset.body = JSON.stringify({ key: "time_zone", value: HERE });
    try {
      this.hidden = now.toLocaleString("en", { timeZone: this.dataset.zone }) === now.toLocaleString("en");
    } catch {
      this.hidden = false; // The browser does not know the owner's zone, so its own must be a different one.
    }
  }
}

customElements.define("zone-picker", ZonePicker);
customElements.define("zone-offer", ZoneOffer);
