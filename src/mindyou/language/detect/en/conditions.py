"""English that names an event to wait for: "before I commit", "next time I touch auth.py", "when the build ends"."""

import re
from collections.abc import Iterator

from mindyou.language.cues import holds, plain
from mindyou.language.detect.en.clauses import is_bare
from mindyou.language.detect.en.cue_forms import Cue, find_cues
from mindyou.language.detect.en.words import CLOSINGS, POLITE
from mindyou.language.detect.marks import Placed
from mindyou.language.detect.request import Qualifier
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trigger_words import COMMANDS, PROGRAMS, command_line, path_in
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import view
from mindyou.language.detect.work import is_work
from mindyou.language.verbs import opens_with_verb
from mindyou.model.trigger import Trigger

_OPENER = (
    r"\b(?:or )?(?:(?:right|just|first thing|only) )?((?:the )?(?:very )?(?:next|nxt|first) time|(?:every|each|"
    r"any) ?time|"
    r"whenever|when(?: and if)?|once|before|b4|prior to|ahead of|after|as soon as|the (?:moment|minute|second|instant)|"
    r"if(?: and when)?|in case|should(?= i | we )|at the end of|(?:on|at|with|for) (?:the|my|our) next|upon|"
    r"next(?= (?:commit|push|deploy|release|merge))|(?:at|on)(?= (?:commit|push|deploy|release|merge)\b)) "
)
_END = r"[,;:()—!?\x01-\x1a]|\.(?!\w)| --? | (?:and|but|so|then|because|or|whichever)\b"
_MOST_OPENERS = 6

_PERSONS = (
    "i", "i'm", "im", "i've", "i'll", "we", "we're", "we've", "you", "u", "you're", "youre", "ur", "you've", "youve",
    "either of us", "one of us", "you or i", "anyone", "anybody",
)  # fmt: skip
_AUXILIARIES = (
    "am", "are", "have", "ever", "next", "actually", "finally", "do", "does", "go to", "go and", "try to", "about to",
    "going to", "ready to", "start", "happen to", "need to", "have to", "want to", "ask you to", "tell you to", "again",
    "eventually", "first", "get around to", "end up", "that", "go ahead and",
)  # fmt: skip
_ARTICLES = ("the", "a", "an", "my", "our", "this", "that", "these", "those", "any", "another", "your")
_AFTERTHOUGHTS = ("again", "next", "next time", "later", "sometime", "at all", "in chat", "with you", *CLOSINGS)

_FINISHING = (
    r"(?:all |completely )?(?:done|finish\w*|through|wrap\w*|complete\w*|stop\w*|end\w*|over|hand\w* (?:\w+ )?back)\b"
)
_THIS_TASK = (
    r"(?:all (?:of )?)?(?:this|everything|(?:this|the current|your|the) (?:current )?"
    r"(?:task|turn|one|work|reply|response|answer|step|round))"
)
_MAYBE_THIS_TASK = r"it|that|(?:this|these|that|the) (?:refactor\w*|changes?|fix(?:es)?|edits?|rewrite|cleanup|review)"
_TOPICS = (
    r"(?:(?:talk|chat|speak|ask|say|complain)\w*(?: to you| with you| you)?(?: anything| something)? about|discuss\w*|"
    r"mention\w*|"
    r"bring\w* up|(?:(?:get|come|circle|go)\w* (?:back )?(?:on ?to|to|on)|on|touch on) the (?:topic|subject) of|"
    r"(?:the )?(?:conversation|topic|subject|talk|chat) (?:\w+ ){1,3}?to|say the word) (.+)",
    r"bring (.+) up",
)
_COMING_UP = (
    r"(?:the (?:topic|subject) of )?(.+?) (?:(?:ever |next )?(?:comes?|came|pops?) up|"
    r"(?:is|are|gets?) (?:mentioned|discussed|brought up))\b.*"
)
_PROJECT_NOUNS = r"(?:repo|repository|project|codebase|workspace|monorepo)"
_ENTERING = (
    r"(?:(?:am|are|be|get|come|go|back|working|work|hacking|switch|move|jump|hop|cd|return|start|a session|over) )*"
    r"(?:in|inside|into|on|to|open|opening|open up|reopen) "
)
_PLACES = ("town", "bed", "work", "school", "class", "here", "there", "it", "this", "that", "holiday", "vacation")
_EDITED = r"\b(?:edit|chang|touch|modif|open|updat|read|rewrit)\w*"
_RUNNING = ("run", "runs", "running", "rerun", "re-run", "use", "using", "execute", "executing", "invoke", "type")
_DOING = ("make", "cut", "hit", "create", "kick off", "trigger", "force", "doing", "making", "cutting")
_NOT_ARGUMENTS = (
    "on", "in", "against", "for", "to", "with", "here", "there", "again", "command", "script", "from", "at", "locally",
    "or", "of", "out", "into", "over", "up", "it", "errands", *_ARTICLES,
)  # fmt: skip
_EVERYDAY_COMMANDS = ("push", "pull", "build", "tag", "install", "reset", "test", "checkout", "release", "publish")
_CODE_OBJECTS = ("this", "these", "it", "anything", "changes", "main", "master", "origin", "remote", "github", "v")

_HAPPENINGS = (
    r"\b(?:(?:finish|crash|pass|reach|push|publish)(?:es)?|(?:complete|end|fail|exit|die|stop|start|break|land|drop|"
    r"succeed|change|appear|arrive|respond|approve|merge|comment|exceed|hit|return|recover|restart|open|ship|error|"
    r"turn|show|come|get|become|fall|rise|spike|fill|clear|resolve|propagate|wrap|time|run|review|post|update)s|"
    r"finish|complete|pass|fail|go|goes|come|replies|finished|done|ready|over|up|down|back|green|red|live|out|"
    r"available|merged|approved|deployed|released|published|completed|uploaded|downloaded|online|free|healthy)\b"
)
_MACHINES = (
    "download", "upload", "training", "render", "backup", "restore", "export", "process", "pipeline", "disk", "cpu",
    "container", "site", "upstream", "npm", "sync", "install", "exits", "crash",
)  # fmt: skip
_QUESTION_SIGNS = (
    " was ",
    " were ",
    " did ",
    " will ",
    " should ",
    " would ",
    " can ",
    " could ",
    " user",
    " customer",
)
_NOT_SUBJECTS = (
    "to", "is", "are", "do", "does", "not", "so", "possible", "needed", "necessary", "more", "again", "a", "an", "per",
    "every", "exactly", "and", "in", "at", "on", "it's time", "its time", "it is time",
)  # fmt: skip
_TAKES_TO = (
    "go", "going", "about", "back", "get", "switch", "try", "ready", "have", "need", "want", "you", "turns", "comes",
    "return", "move", "happen", "around", "talk", "over", "prior", "changes", "change", "edit", "edits",
)  # fmt: skip
_ENQUIRING = ("check", "ask", "see", "know", "out", "confirm", "decide", "him", "her", "them", "verify", "about")


def conditions(text: str, clock: Clock) -> Iterator[Placed]:
    """Each event that a request in the sentence may wait for."""
    seen = view(text)
    cues = find_cues(seen)
    for opener in list(re.finditer(_OPENER, seen))[:_MOST_OPENERS] if cues else ():
        if any(span.start <= opener.start(1) < span.end and span.end > opener.end() for span in clock.find(text)):
            continue
        cue = next((cue for cue in reversed(cues) if cue.end <= opener.start()), None)
        follows_cue = cue is not None and is_bare(text[cue.end : opener.start()], clock)
        end = _end(text, opener.end(), cues, follows_cue, clock)
        event = text[opener.end() : end]
        if seen.startswith(" or", end) and not seen.startswith(" or so", end):
            end += len(" or")
        leads_cue = any(end <= each.start and is_bare(text[end : each.start], clock) for each in cues)
        words = text[opener.start() : end]
        if found := _as_trigger(opener[1], event, words):
            yield opener.start(), end, found
        elif _is_outside(opener[1], f" {plain(event)} ", cue if follows_cue else None):
            is_machine = is_work(view(event)) or holds(f" {plain(event)}", _MACHINES)
            is_asked_about = seen[: opener.start()].rstrip().endswith(_ENQUIRING)
            if follows_cue or leads_cue or (is_machine and not is_asked_about):
                yield opener.start(), end, Qualifier("outside" if is_machine else "condition", words)


def _end(text: str, start: int, cues: list[Cue], follows_cue: bool, clock: Clock) -> int:
    """Where the event's words end: at a break, the next cue, a time, or the errand if that comes after them."""
    seen = view(text)
    stop = re.compile(_END).search(seen, start + len("you or" if seen.startswith("you or i", start) else ""))
    if stop and stop[0] == "(" and path_in(text[stop.end() :].partition(")")[0]) and ")" in seen[stop.end() :]:
        return seen.index(")", stop.end()) + 1
    ends = [stop.start() if stop else len(seen), *(cue.start for cue in cues if cue.start >= start)]
    end = start + len(trim_end(text[start : min(ends)], POLITE))
    last = clock.find(text[start:end])[-1:]
    if last and last[0].when and last[0].start and start + last[0].end == end and " about " not in seen[start:end]:
        end = start + len(text[start : start + last[0].start].rstrip())
    for link in re.finditer(r"(?<!\S)(?=(\S+) (to|about|that) (\S+))", seen[start:end]) if follows_cue else ():
        is_errand = opens_with_verb(link[3]) or link[3] not in (*_ARTICLES, *_CODE_OBJECTS, "prod", "production")
        is_topic = link[1].startswith(("talk", "chat", "speak", "ask", "i'm", "we're", "you", "with", "in", "open"))
        if (link[1] not in _TAKES_TO and is_errand) if link[2] == "to" else not is_topic:
            return start + link.end(1)
    return end


def _as_trigger(opener: str, event: str, words: str) -> Qualifier | None:
    is_after = opener in ("after", "once", "as soon as", "upon")
    event = re.sub(r"(?i)^it(?:['’]?s| is) time to ", "I ", event) if " time to " in event else event
    subjectless = trim_start(event, _PERSONS)
    person = plain(event[: len(event) - len(subjectless)]).strip()
    deed = trim_end(trim_start(subjectless, _AUXILIARIES), _AFTERTHOUGHTS)
    if opener != "if" and (is_sure := _ends_the_turn(opener, person, plain(deed), plain(event))) is not None:
        return Qualifier("trigger", words, Trigger("turn_end"), is_sure=is_sure)
    trigger = _topic(deed, person) or _command(opener, deed, person) or _place(opener, deed, person)
    name = re.fullmatch(rf"{_ENTERING}([a-z]+)", deed) if person and opener.endswith("time") else None
    if trigger is None and name and name[1] not in _PLACES:
        return Qualifier("trigger", words, Trigger("project", name[1]), is_sure=False)
    subject = (
        re.fullmatch(r"(?:work\w* on|touch|edit|get back to) (?:the|my|our) ([\w -]{3,30})", deed) if person else None
    )
    if trigger is None and subject and opener.endswith("time"):
        return Qualifier("trigger", words, Trigger("topic", subject[1]), is_sure=False)
    if trigger is None:
        is_agents_deed = person.startswith(("you", "u")) and is_after and not holds(plain(deed), ("chance", "time"))
        return Qualifier("trigger", words, Trigger("turn_end")) if is_agents_deed else None
    # A trigger fires once, and before its command runs.
    is_sure = not opener.startswith(("every", "each")) and not (is_after and trigger.kind == "command")
    return Qualifier("trigger", words, trigger, is_sure=is_sure)


def _ends_the_turn(opener: str, person: str, deed: str, event: str) -> bool | None:
    """True if the words surely mean the end of the agent's turn, False if they may, None if they do not."""
    if person:
        is_agent = person.startswith(("you", "u", "we"))
        is_past = person.endswith("ve") or event.startswith("you have ")
        has_finished = (is_agent and re.match(rf"(?:get\w* (?:\w+ ){{0,3}})?{_FINISHING}", deed)) or (
            is_past and "we" not in person
        )
        return True if is_agent and has_finished and not holds(deed, ("chance", "time", "moment")) else None
    if opener == "after" and event in ("it", "that"):
        return None
    ending = (
        "" if opener == "at the end of" else rf"(?:'s|s| is| are| has| gets)? {_FINISHING}(?: up| here| with| now)?"
    )
    ending = f"(?:{ending})?" if opener == "after" else ending
    if re.fullmatch(rf"(?:{_THIS_TASK}){ending}|(?:all )?(?:done|finished|finishing|completion)(?: \w+){{0,2}}", event):
        return True
    return False if re.fullmatch(f"(?:{_MAYBE_THIS_TASK}){ending}", event) and " render" not in event else None


def _topic(deed: str, person: str) -> Trigger | None:
    if not holds(
        plain(deed), ("about", "discuss", "mention", " up", "topic", "subject", "conversation", "talk", "chat", "say")
    ):
        return None
    for pattern in _TOPICS if person else (_TOPICS[0], _COMING_UP):
        if match := re.fullmatch(pattern, plain(deed)):
            topic = trim_end(trim_start(deed[slice(*match.span(1))], _ARTICLES), (*_AFTERTHOUGHTS, "stuff"))
            is_named = plain(topic) not in ("", "it", "them")
            return Trigger("topic", topic.strip("\"'“”`")) if is_named else None
    return None


def _command(opener: str, deed: str, person: str) -> Trigger | None:
    is_ahead = holds(opener, ("before", "b4", "prior", "ahead", "next")) or opener in ("at", "on")
    first, *others = trim_start(deed, (*_DOING, *_ARTICLES, "next")).split() or [""]
    word = plain(first)
    if not (person or is_ahead or word.endswith("ing")):
        return None
    if word in _RUNNING:
        return _spelled_command(" ".join(others), is_used=word.startswith("us"))
    if word in PROGRAMS or (word.startswith("`") and not path_in(first)) or plain(deed).startswith("make "):
        is_target = plain(deed).startswith("make ") and word not in COMMANDS
        return None if is_target else _spelled_command(" ".join([first, *others]), is_used=False)
    if not person and others and plain(others[-1]) in COMMANDS and holds(plain(deed), (" is ", " gets ", " are ")):
        word, others = plain(others[-1]), []
    if word not in COMMANDS or (not person and opener == "next time" and others):
        return None
    thing = plain(" ".join(others))
    is_everyday = COMMANDS[word] in _EVERYDAY_COMMANDS and thing.startswith(("the ", "my ", "a ", "out", "in", "on "))
    if (is_everyday and not (is_work(thing) or holds(thing, ("change", "image")))) or COMMANDS[word] == "test":
        return None
    return Trigger("command", COMMANDS[word])


def _spelled_command(words: str, *, is_used: bool) -> Trigger | None:
    if words.startswith("`"):
        line = words[1:].partition("`")[0]
    else:
        named = trim_start(words, _ARTICLES)
        tokens = named.split()
        line = " ".join(tokens[: next((at for at, each in enumerate(tokens) if plain(each) in _NOT_ARGUMENTS), 3)])
        if named != words and not path_in(line) and plain(line).partition(" ")[0] not in PROGRAMS:
            known = [COMMANDS[word] for word in plain(line).split() if word in COMMANDS]
            is_script = holds(plain(named), ("script", "command"))
            line = known[0] if known and not is_used else line if is_script else ""
    value = command_line(line)
    return Trigger("command", value) if value and not value[0].isdigit() else None


def _place(opener: str, deed: str, person: str) -> Trigger | None:
    """A file, a folder or a project."""
    seen = plain(deed)
    is_edit = bool(re.search(_EDITED, seen)) and not seen.endswith("ready")
    if not (person or opener.endswith("time") or is_edit or seen.startswith(("work", "in ", "back "))):
        return None
    named = re.search(rf"(\S+) {_PROJECT_NOUNS}\b", seen)
    if not named or named[1] in (*_ARTICLES, "in", "to", "on", "open", "into"):
        named = re.search(rf"\b{_PROJECT_NOUNS} (?:called |named )?(?!again)(\S+)$", seen)
    path = path_in(deed)
    if named and not (path and path not in deed[slice(*named.span(1))]):
        return Trigger("project", deed[slice(*named.span(1))].strip("\"'“”`"))
    if path:
        is_a_home = path.startswith(("~/", "/")) and "." not in path and not is_edit
        return Trigger("project" if is_a_home else "path", path)
    if holds(seen, ("that file", "this file", "same file")):
        return Trigger("path")
    if (folder := re.search(r"(\S+) (?:folder|directory|dir|file|module|package)\b", seen)) and folder[
        1
    ] not in _ARTICLES:
        return Trigger("path", deed[slice(*folder.span(1))].strip("\"'“”`"))
    entered = re.fullmatch(rf"{_ENTERING}(?:the )?(\S+)(?: app| service| code)?", seen)
    is_a_name = entered and (holds(entered[1], ("-", "_", "`")) or holds(seen, ("work on", "working on", "cd ")))
    if entered and is_a_name and entered[1] not in (*_ARTICLES, "it", "something"):
        return Trigger("project", deed[slice(*entered.span(1))].strip("`"))
    return None


def _is_outside(opener: str, event: str, after: Cue | None) -> bool:
    """Whether it is something that happens without the user or the agent. `event` is `plain`, between spaces."""
    words = event.strip()
    if trim_start(words, (*_PERSONS[:-2], *_NOT_SUBJECTS)) != words and not words.startswith(("a ", "an ")):
        return False
    if len(words.split()) < 2 or holds(event, _QUESTION_SIGNS) or words.endswith((" is", " are", " due")):
        return False
    if not holds(opener, ("when", "once", "after", "soon", "the ", "if", "case", "time")) or opener.startswith("at"):
        return False
    is_vague = words.startswith(("this ", "that", "there", "anything", "something", "any ", "it "))
    if after and after.form == "tell" and opener == "if" and is_vague:
        return bool(re.search(r"\b(?:fails|crashes|dies|goes|finishes|exits|drops|changes)\b", event))
    is_plea = (
        after is not None
        and opener != "after"
        and (after.form == "nudge" or opener.startswith(("once", "as soon", "the ")))
    )
    is_plea = is_plea or (opener != "if" and bool(re.search(r" (?:is|are|gets?|been) \w+ed\b", event)) and not is_vague)
    return is_plea or bool(re.search(_HAPPENINGS, words.partition(" ")[2]))
