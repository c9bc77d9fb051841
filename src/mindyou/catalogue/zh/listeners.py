SENTENCES = {
    "added": "已添加 {name}（{kind}）。",
    "added_wechat": "已添加 {name}（{kind}），并与扫码的微信账号配对。",
    "answer_failed": "{name} 上一条回复的应答可能没有送达：{cause}",
    "bad_api_url": "--api-url 应是服务器地址，如 https://example.com 或 http://127.0.0.1:8081，不能带账号或查询参数",
    "bot_in_use": "渠道 {name} 已经在接收这个机器人的回复；请先运行 `mindyou channel edit {name} --no-replies`",
    "bot_of_another": "另一位用户已经在接收这个机器人的回复；请使用你自己的机器人或主题",
    "cannot_listen": "这个 {kind} 渠道不能接收回复；请改用 "
    "ntfy、Telegram、飞书应用（https://open.feishu.cn/app/"
    "APP_ID）或微信（wechat://），地址看不出类型时加上 --kind",
    "code": "请在 {until} 之前把下面这行发给机器人来配对。之后它只听你的，配对码只能用一次：\n\n  /pair {code}\n",
    "code_for_gateway": "请在 {until} 之前，用要共用本机提醒的那个聊天账号把下面这行发给 Hermes。"
    "配对码只能用一次：\n\n  配对 {code}\n",
    "code_link": "也可以打开 {link}",
    "doctor_connecting": "{name} 的回复：正在连接。",
    "doctor_contested": "{name} 的回复：另一个程序也在读取这个机器人，会抢走回复（{since}："
    "{cause}）。请给 mindyou 单独建一个机器人。",
    "doctor_cut_off": "{name} 的回复：从 {since} 起连不上，正在重试：{cause}。",
    "doctor_gateway_unpaired": "Hermes 网关上的账号（{count} 个）都没有配对，无法回复你的摘要，"
    "添加的待办也进不了摘要。如果其中有你的账号，请运行 `mindyou channel "
    "pair hermes`",
    "doctor_listening": "{name} 的回复：正在监听。",
    "doctor_refused": "{name} 的回复：从 {since} 起被拒绝：{cause}。请用 `mindyou channel edit {name}` 修正。",
    "doctor_stopped": "{name} 的回复：现在没有 worker 在监听。请运行 `mindyou service install`。",
    "doctor_unpaired": "{name} 的回复：还没有配对，所以谁的话都不听。请运行 `mindyou channel pair {name}`。",
    "edited": "已修改 {name}（{kind}）。",
    "feishu_address": "请给出该应用在开发者后台的页面地址，如 https://open.feishu.cn/app/cli_a1b2c3",
    "feishu_secret": "飞书应用需要 App Secret；请从后台的“凭证与基础信息”里复制，用 --secret 给出",
    "gateway_is_local": "Hermes 网关要在运行它的机器上用 `mindyou channel pair hermes` 配对",
    "gateway_left_behind": "也请告诉用户：配对前在这里建的 {count} 条未完成提醒没有搬过来。要搬过来，请运行："
    "MINDYOU_OWNER={sender} mindyou export "
    "--output old.json && mindyou import old.json",
    "gateway_no_digest": "这个账号配对之前，它不会出现在摘要里：请在电脑上运行 `mindyou channel pair hermes`。",
    "gateway_not_found": "这个聊天账号的提醒是单独存放的，其中没有 {id} 号。如果编号来自那台电脑的摘要，"
    "请在电脑上运行 `mindyou channel pair hermes`，"
    "再把配对码发到这里",
    "gateway_paired": "用户的消息是 mindyou 的配对码，已配对成功。请告诉用户：这个聊天账号现在与本机共用提醒。",
    "gateway_wrong_code": "用户的消息像是 mindyou 的配对码，但它不对、已用过或已过期。请告诉用户没有配对成功，"
    "运行 `mindyou channel pair hermes` 可以得到新的配对码。",
    "guide_feishu_app": "先让 worker 运行起来，再到该应用的开发者后台：\n  1. 添加“机器人”能力，"
    "开通权限 im:message:send_as_bot 和 "
    "im:message.p2p_msg:readonly。\n  2. "
    "在“事件与回调”里选择长连接，添加事件 im.message.receive_v1 和回调 "
    "card.action.trigger。\n  3. 发布一个版本。\n不要让 Hermes "
    "等其他程序连接同一个应用，否则飞书会把一部分回复交给它。",
    "guide_ntfy": "它的推送现在带有“完成”和“稍后”按钮。ntfy 分不清消息是谁发的，所以不接受打字回复。"
    "如果你的服务器需要登录，请允许所有人写入主题 TOPIC-replies，"
    "因为按钮里不带密码。",
    "guide_telegram": "它的推送现在带有按钮，你也可以直接给机器人发消息：“完成 "
    "7”“列表”“3点提醒我给银行打电话”。不要让 Hermes 等其他程序读取同一个机器人。",
    "guide_wechat": "这是实验性功能。在微信里给新机器人发消息即可：“完成 "
    "7”“列表”“3点提醒我给银行打电话”。它只负责应答，推送请继续用 PushPlus 或 "
    "Server酱，推送里的编号在这里同样有效。",
    "hung_up": "服务断开了连接，或不再响应",
    "needs_replies": "{kind} 渠道要通过配对才知道推送给谁；请加上 --replies",
    "needs_worker": "只有 worker 在运行时才能收到回复。请运行 `mindyou service install` 或 `mindyou worker`。",
    "no_pushes": "{name} 只能应答回复，因为微信只允许机器人在你发言后不久发消息；推送请用 PushPlus 或 Server酱",
    "no_senders": "{name} 不需要配对：ntfy 不区分发送者，只有带签名的按钮才有效",
    "not_paired": "机器人还没有配对，不知道发给谁；请运行 `mindyou channel pair {name}`",
    "ntfy_address": "请只给一个 ntfy 主题，如 https://ntfy.sh/TOPIC 或 "
    "ntfys://USER:PASSWORD@HOST/TOPIC，参数只能有 "
    "token、auth、priority 和 tags",
    "other_poller": "Telegram 把它的消息交给了另一个轮询者",
    "paired": "配对成功。现在可以在这里回复提醒了：“完成 7”“推迟 7 1小时”“列表”，或者直接说一条新的提醒。",
    "paired_by_id": "{name} 不需要配对码：它的地址指向一个私聊，已经只听那个人的",
    "replies_off": "{name} 没有开启回复；请运行 `mindyou channel edit {name} --replies`",
    "reply_failed": "出了点问题，什么都没有改动。`mindyou doctor` 可以查看原因。",
    "sign_in_failed": "登录微信失败：{cause}",
    "state_connecting": "连接中",
    "state_contested": "被别处读取",
    "state_cut_off": "已断开",
    "state_listening": "监听中",
    "state_refused": "被拒绝",
    "state_stopped": "无 worker",
    "state_unpaired": "未配对",
    "takes_no_api_url": "{kind} 渠道不接受 --api-url；请把服务器写在渠道地址里",
    "telegram_address": "请给出机器人的 token 和至多一个会话，如 tgram://TOKEN 或 tgram://TOKEN/CHAT，不要带参数",
    "unexpected": "监听意外中断（{detail}）",
    "unreadable_answer": "服务返回了 HTTP {status}，但内容不像它的接口；请检查渠道地址",
    "webhook_set": "它设置了 webhook，mindyou 不会删除它",
    "wechat_digits": "手机微信上显示的数字",
    "wechat_not_scanned": "二维码没有在微信里确认，所以没有添加；请重新运行命令",
    "wechat_scan": "请用微信扫码并确认。二维码显示不正常时，可以打开 {url}",
    "wechat_sign_in": "微信机器人要扫码创建；请运行 `mindyou channel add {name} wechat:// --replies`",
    "wechat_stale": "微信登录已失效；请运行 `mindyou channel add {name} wechat:// --replies --replace`",
}
