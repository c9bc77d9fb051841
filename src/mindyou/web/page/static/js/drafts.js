// <draft-form>: a form that changes nothing until Save. It sends both its original and its present values, so that the
// server changes only the fields that the user edited. A field with `data-aside` is sent, but is no part of the draft.

import { fill, preview, valuesOf } from "./forms.js";
import { refresh } from "./live.js";
import { forget, recalled, remember } from "./typing.js";

class DraftForm extends HTMLElement {
  #form;
  #original;
  #conflicting = null;
  #accepted = null;

  connectedCallback() {
    if (this.#form) return;
    this.#form = this.querySelector("form");
    this.addEventListener("input", () => this.#markDirty());
    this.addEventListener("click", ({ target, detail }) => {
      // Ignore a double click's second click: after a conflict, Discard and Overwrite appear where Save was.
      if (detail > 1) return;
      if (target.closest("[data-discard]")) this.#discard();
      if (target.closest("[data-overwrite]")) this.#overwrite();
    });
    // Wait until the pickers inside have started, since one may fill in the browser's zone.
    queueMicrotask(() => {
      const kept = recalled(this.#form);
      this.#original = kept?.original ?? valuesOf(this.#form);
      if (kept) {
        // A draft keeps the version that it began from, so that an edit made meanwhile is noticed.
        Object.assign(this.dataset, { keep: kept.basis, revision: kept.revision });
        fill(this.#form, kept.draft);
      }
      preview(this.#form);
    });
  }

  body() {
    return { original: this.#original, draft: valuesOf(this.#form), revision: this.#accepted ?? this.dataset.revision };
  }

  /** Shows what was changed elsewhere. `conflict` is HTML from the server's templates, which escape every value. */
  showConflict({ conflict, revision }) {
    const notice = this.querySelector(".conflict");
    notice.querySelector("[data-differences]").innerHTML = conflict;
    notice.hidden = false;
    notice.focus();
    this.#conflicting = revision;
  }

  /** Records that `sent` was saved. The next redraw replaces the form, unless more has been typed since. */
  saved(sent, revision) {
    this.#original = sent;
    this.dataset.keep = "";
    if (revision) this.dataset.revision = revision;
    this.#markDirty();
  }

  #markDirty() {
    const asides = [...this.querySelectorAll("[data-aside]")].map(({ name }) => name);
    const textOf = (values) => JSON.stringify(values, (name, value) => (asides.includes(name) ? undefined : value));
    if (textOf(valuesOf(this.#form)) === textOf(this.#original)) forget(this.#form);
    else remember(this.#form, { ...this.body(), basis: this.dataset.keep });
  }

  #overwrite() {
    this.querySelector(".conflict").hidden = true;
    document.getElementById("save").focus();
    this.#accepted = this.#conflicting;
    this.#form.requestSubmit();
    this.#accepted = null;
  }

  async #discard() {
    forget(this.#form);
    this.dataset.keep = "";
    await refresh();
    document.getElementById("save")?.focus();
  }
}

customElements.define("draft-form", DraftForm);
