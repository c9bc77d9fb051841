"""A made-up week of reminders, conversations, rules and channels, so that every view has something in it."""

from mindyou.engine import channels
from mindyou.engine.conversations import events, injection
from mindyou.engine.digest import scheduling
from mindyou.engine.reminders import actions, creating
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.rules import drafts, library
from mindyou.model.event import Event, Host
from tests.support.firing import fire_all_due

SHOP = "7c1e9a52-3f04-4b7d-9d66-0a8e5b21c4f3"
NOTES = "b40d77e1-92ac-4e15-8c3b-6f2d1e90a7b8"
_INJECTABLE_EVENTS = frozenset({"start", "prompt", "tool_error"})
_TEXTS = {
    "en": "Check the nightly build|Look at last night's CI run, and summarise any failures.|Send the invoice"
    "|Review the payment retry PR|Call the dentist|Write the weekly report|Renew the TLS certificate"
    "|Stand-up with the New York team|Read the paper on CRDTs|Water the plants|Book the train tickets"
    "|Run the tests before every commit.",
    "zh": "检查夜间构建|看一下昨晚的 CI 结果，如有失败就总结原因。|把发票寄给客户|评审支付重试的 PR|给牙医打电话改预约"
    "|写周报|续期 TLS 证书|和纽约团队开站会|读那篇 CRDT 论文|给花浇水|订回家的火车票|每次提交前先跑测试。",
}


def happen(runtime, conversation, event, host="claude-code", folder="storefront"):
    command = f"{'claude --resume' if host == 'claude-code' else f'{host} resume'} {conversation}"
    declared = Host(host, _INJECTABLE_EVENTS, resume_command=command)
    answer = events.handle(runtime.scope(), conversation, event._replace(folder=f"/projects/{folder}"), declared)
    injection.acknowledge(runtime.scope(), answer.token, arrived=True)
    return answer.injection


def fill(runtime, clock, channel_url, language="en"):
    """The clock ends on Monday at 10:00. Reminder 1 has a history. Nothing is pushed."""
    build, build_text, invoice, review, dentist, report, renew, stand_up, paper, plants, tickets, advice = _TEXTS[
        language
    ].split("|")

    def add(text, when=None, zone=None, **options):
        return creating.add(runtime.scope(), NewReminder(text, Timing(when, time_zone=zone), **options)).reminder.id

    clock.set("2026-12-30 08:00")
    happen(runtime, "e95f0c38-51b6-47a2-b0d4-3c7a9f6e2d15", Event("start"), "gemini", "data-pipeline")
    add(build_text, "every day at 9:00", title=build, conversation=SHOP, bound=True, author="agent")
    for day in ("2026-12-30", "2026-12-31", "2027-01-01", "2027-01-03", "2027-01-04"):
        clock.set(f"{day} 09:00")
        fire_all_due(runtime)
        if day != "2027-01-01":
            happen(runtime, SHOP, Event("prompt", "go on"))
    happen(runtime, NOTES, Event("start"), "codex", "field-notes")
    channels.add(runtime.scope(), "phone", channel_url, kind="webhook")
    scheduling.enable(runtime.scope())
    add(invoice, "today at 9:30", important=True, until_done=True)
    add(review, "today at 11:30", conversation=SHOP)
    add(dentist, "today at 15:00", channels=["phone"])
    add(report, "every Friday at 16:00")
    add(renew, "January 18", conversation=SHOP)
    add(stand_up, "every Tuesday and Thursday at 9:00", "America/New_York")
    add(paper, conversation=NOTES)
    actions.pause(runtime.scope(), add(plants, "every 3 days at 8:00"))
    actions.done(runtime.scope(), add(tickets, "today at 9:45"))
    library.add(runtime.scope(), f"---\nname: test_first\ntrigger_event: conversation_start\n---\n{advice}\n")
    clock.set("09:58")
    happen(runtime, SHOP, Event("tool_error", "bash: pnpm: command not found", ("bash",)))
    failure = "django.db.utils.OperationalError: database is locked"
    drafts.create(runtime.scope(), Event("tool_error", failure, ("bash",)))
    clock.set("10:00")
    fire_all_due(runtime)
