"""Rule files, matching and drafts, with no store.

`folders` finds the files, and `reading` (with `front_matter` and `conditions`) turns them into rules. `indexing` builds
what `index` searches for candidates, and `matching` tests those against the `facts` of an event. The hook loads
`folders` on every event, `facts` and `index` when a rule might match, and `matching` when there is a candidate.
"""
