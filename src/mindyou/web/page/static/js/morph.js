// Changes the page in place to match a newly drawn one, so that focus, open menus and typing survive.
//
// Elements are matched by id, or else by position. An element with `data-keep` is managed by a script: it is left alone
// while that value is unchanged or while it has `data-dirty`, and is otherwise replaced whole. A form with
// `data-dirty` is never removed.

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-keep")) {
    copyAttributes(old, fresh);
    morphChildren(old, fresh);
  } else if (old.dataset.keep === fresh.dataset.keep) {
    if (fresh.dataset.revision) old.dataset.revision = fresh.dataset.revision;
  } else if (!holdsTyping(old)) {
    old.replaceWith(fresh);
  }
}

function copyAttributes(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !isBrowserState(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && name !== "open") old.setAttribute(name, value);
  }
}

const isBrowserState = (name) => ["open", "aria-busy", "aria-invalid", "data-dismissed", "data-dirty"].includes(name);
const holdsTyping = (node) => node.matches?.("[data-dirty], :has([data-dirty])");
const keyOf = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}`;

function morphChildren(old, fresh) {
  const unmatched = new Map();
  for (const node of old.childNodes) unmatched.set(keyOf(node), [...(unmatched.get(keyOf(node)) ?? []), node]);
  const pairs = [...fresh.childNodes].map((node) => [unmatched.get(keyOf(node))?.shift(), node]);
  for (const node of [...unmatched.values()].flat()) if (!holdsTyping(node)) node.remove();

  let place = old.firstChild;
  for (const [match, node] of pairs) {
    while (place && holdsTyping(place) && !pairs.some(([each]) => each === place)) place = place.nextSibling;
    // Moving an element resets its state, so remove the text nodes in front of it instead.
    while (match?.nodeType === Node.ELEMENT_NODE && place?.nodeType === Node.TEXT_NODE) {
      const space = place;
      place = place.nextSibling;
      space.remove();
    }
    if (match && match === place) place = place.nextSibling;
    else old.insertBefore(match ?? node, place);
    if (match) morph(match, node);
  }
}
