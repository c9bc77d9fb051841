"""English verbs that open an errand. They tell "call the bank" from "the bank's letter"."""

_VERBS = (
    "add answer apply approve archive arrange ask attend back bake book bring brush build buy call cancel change "
    "charge check clean clear close collect come commit complete confirm contact cook copy create defrost delete "
    "deliver deploy deposit disable do download drink drive drop eat email empty enable exercise feed fetch file "
    "fill find finish fix fly follow get give go grab hand have head invite join keep leave let lock log look mail "
    "make meditate meet merge message move mow open order pack pay phone pick ping plan post practice practise "
    "prepare print publish pull purchase push put read rebase refill register release remove renew reply report "
    "reschedule reserve respond restart return revert review ring rotate run save say schedule see sell send set "
    "ship shop sign sleep speak stand start stop stretch study submit switch take talk tell test text thank "
    "transfer try turn unlock update upgrade upload use verify visit vote wake walk wash watch water wear wish "
    "withdraw work wrap write"
)


def opens_with_verb(words: str) -> bool:
    first = words.lstrip().partition(" ")[0].lower().removeprefix("re-")
    return first in _VERBS.split()
