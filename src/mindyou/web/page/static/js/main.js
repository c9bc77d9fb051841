// The entry point. The server renders every page; these modules post clicks and forms, and redraw what has changed.

import "./actions.js";
import "./calendar.js";
import "./clock.js";
import "./conveniences.js";
import "./drafts.js";
import "./menus.js";
import "./navigation.js";
import "./peeks.js";
import "./selection.js";
import "./zones.js";
import { restore } from "./forms.js";
import { watch } from "./live.js";

restore();
// Until now a click would have done nothing, so the style sheet has kept the controls hidden.
document.documentElement.dataset.ready = "";
watch();
