name: mindyou
description: Reminders that come back at the right moment
