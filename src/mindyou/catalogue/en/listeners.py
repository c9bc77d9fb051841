SENTENCES = {
    "added": "Added {name} ({kind}).",
    "added_wechat": "Added {name} ({kind}), paired with the account that scanned the code.",
    "answer_failed": "the answer to a reply on {name} may not have arrived: {cause}",
    "bad_api_url": "--api-url is a server's address, such as https://example.com or http://127.0.0.1:8081, with "
    "no login or query",
    "bot_in_use": "the channel {name} already takes this bot's replies; first run `mindyou channel edit {name} "
    "--no-replies`",
    "bot_of_another": "another owner already takes this bot's replies; use a bot or topic of your own",
    "cannot_listen": "this {kind} channel cannot take replies; use ntfy, Telegram, a Feishu app "
    "(https://open.feishu.cn/app/APP_ID) or WeChat (wechat://), and --kind if the address does "
    "not show which",
    "code": "To pair, send this to the bot before {until}. It will then obey only you, and the code "
    "works once:\n\n  /pair {code}\n",
    "code_for_gateway": "Send this to Hermes before {until}, from the chat account that is to share this machine's "
    "reminders. The code works once:\n\n  pair {code}\n",
    "code_link": "Or open {link}",
    "doctor_connecting": "Replies on {name}: connecting.",
    "doctor_contested": "Replies on {name}: another program is reading this bot, and takes replies away ({since}: "
    "{cause}). Give mindyou a bot of its own.",
    "doctor_cut_off": "Replies on {name}: cut off since {since}, and trying again: {cause}.",
    "doctor_gateway_unpaired": "no account on Hermes's gateway is paired ({count} seen), "
    "so none can answer your digest or "
    "add to it. If one is yours, run `mindyou channel pair hermes`",
    "doctor_listening": "Replies on {name}: listening.",
    "doctor_refused": "Replies on {name}: refused since {since}: {cause}. Mend it with `mindyou channel edit {name}`.",
    "doctor_stopped": "Replies on {name}: no worker is listening now. Start one with `mindyou service install`.",
    "doctor_unpaired": "Replies on {name}: nobody is paired, so nobody is heard. Run `mindyou channel pair {name}`.",
    "edited": "Changed {name} ({kind}).",
    "feishu_address": "give the address of the app's page in the developer console, such as "
    "https://open.feishu.cn/app/cli_a1b2c3",
    "feishu_secret": "a Feishu app needs its App Secret; copy it from the console's Credentials page, and give it "
    "with --secret",
    "gateway_is_local": "Hermes's gateway is paired on the machine that runs it, with `mindyou channel pair hermes`",
    "gateway_left_behind": "Say too that the open reminders made here before pairing ({count}) were not moved. To "
    "bring them over, they run: MINDYOU_OWNER={sender} mindyou export --output old.json && "
    "mindyou import old.json",
    "gateway_no_digest": "It is in no digest until this account is paired: run `mindyou channel pair hermes` on the "
    "machine.",
    "gateway_not_found": "this chat account has reminders of its own, and no number {id}. If that number came from "
    "the machine's digest, run `mindyou channel pair hermes` there and send its code here",
    "gateway_paired": "The user's message was a mindyou pairing code, and it was accepted. Tell them that this "
    "chat account now shares the reminders of this machine.",
    "gateway_wrong_code": "The user's message looks like a mindyou pairing code, but it is wrong, used or expired. "
    "Tell them that nothing was paired, and that `mindyou channel pair hermes` gives a new one.",
    "guide_feishu_app": "With a worker running, in the app's developer console:\n  1. Add the Bot capability, and the "
    "permissions im:message:send_as_bot and im:message.p2p_msg:readonly.\n  2. Under Events & "
    "Callbacks choose the long connection, and add the event im.message.receive_v1 and the "
    "callback card.action.trigger.\n  3. Publish a version.\nNo other program, such as Hermes, may "
    "connect as the same app: Feishu would give it some of your replies.",
    "guide_ntfy": "Its pushes now have Done and Snooze buttons. ntfy cannot tell who wrote a message, so typed "
    "replies are ignored. If your server needs a login, let everyone write to the topic "
    "TOPIC-replies, since a button carries no password.",
    "guide_telegram": "Its pushes now have buttons, and you can write to the bot: “done 7”, “list”, “remind me at "
    "3 to call the bank”. No other program, such as Hermes, may read the same bot.",
    "guide_wechat": "This is experimental. Write to the new bot in WeChat: “done 7”, “list”, “remind me at 3 to "
    "call the bank”. It only answers, so keep PushPlus or ServerChan for pushes; their numbers "
    "work here.",
    "hung_up": "the service closed the connection, or fell silent",
    "needs_replies": "a {kind} channel learns where to push when it is paired; add --replies",
    "needs_worker": "Replies are heard only while a worker runs. Start one with `mindyou service install`, or "
    "`mindyou worker`.",
    "no_pushes": "{name} only answers replies, because WeChat lets a bot write only just after you have; push "
    "through PushPlus or ServerChan",
    "no_senders": "{name} needs no pairing: ntfy knows no senders, so only its signed buttons act",
    "not_paired": "the bot has no chat to write to until it is paired; run `mindyou channel pair {name}`",
    "ntfy_address": "give one ntfy topic, such as https://ntfy.sh/TOPIC or ntfys://USER:PASSWORD@HOST/TOPIC, "
    "with no options but token, auth, priority and tags",
    "other_poller": "Telegram gave its messages to another poller",
    "paired": "Paired. You can now answer reminders here: “done 7”, “snooze 7 1h”, “list”, or a new one in "
    "your own words.",
    "paired_by_id": "{name} needs no code: its address names a private chat, so it already obeys only that person",
    "replies_off": "{name} takes no replies; turn them on with `mindyou channel edit {name} --replies`",
    "reply_failed": "Something went wrong, and nothing was changed. `mindyou doctor` shows the fault.",
    "sign_in_failed": "signing in to WeChat failed: {cause}",
    "state_connecting": "connecting",
    "state_contested": "read elsewhere",
    "state_cut_off": "cut off",
    "state_listening": "listening",
    "state_refused": "refused",
    "state_stopped": "no worker",
    "state_unpaired": "not paired",
    "takes_no_api_url": "{kind} channels take no --api-url; put the server in the channel's own address",
    "telegram_address": "give a bot's token and at most one chat, such as tgram://TOKEN or tgram://TOKEN/CHAT, with "
    "no options",
    "unexpected": "listening broke off ({detail})",
    "unreadable_answer": "the service answered HTTP {status}, but not as its API does; check the channel's address",
    "webhook_set": "it has a webhook, which mindyou does not remove",
    "wechat_digits": "The number that WeChat shows",
    "wechat_not_scanned": "no QR code was confirmed in WeChat, so nothing was added; run the command again",
    "wechat_scan": "Scan this with WeChat, and confirm there. If it does not show properly, open {url}",
    "wechat_sign_in": "a WeChat bot is made by scanning a QR code; run `mindyou channel add {name} wechat:// "
    "--replies`",
    "wechat_stale": "WeChat's sign-in has lapsed; run `mindyou channel add {name} wechat:// --replies --replace`",
}
