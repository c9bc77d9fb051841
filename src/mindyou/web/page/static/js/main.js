// The entry point. The server renders every page; these modules post clicks and forms, and redraw what has changed.

import "./actions.js";
import "./calendar.js";
import "./clock.js";
import "./conveniences.js";
import "./drafts.js";
import "./forms.js";
import "./menus.js";
import "./navigation.js";
import "./peeks.js";
import "./zones.js";
import { watch } from "./live.js";

watch();
