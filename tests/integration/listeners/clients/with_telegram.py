"""Talks to a Telegram at SERVER as the bot TOKEN, with python-telegram-bot, and prints what it saw."""

import asyncio
import json
import sys

from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import TelegramError
from telegram.request import HTTPXRequest


async def main(server, token):
    async with Bot(token, base_url=f"{server}/bot", get_updates_request=HTTPXRequest(2)) as bot:
        typed, tapped = await bot.get_updates()
        message, query = typed.message, tapped.callback_query
        await query.answer("ok")
        keyboard = InlineKeyboardMarkup([[InlineKeyboardButton("Done", callback_data="v1")]])
        sent = await bot.send_message(message.chat_id, "Rent", reply_markup=keyboard)
        left = await bot.get_updates(offset=tapped.update_id + 1)
        held = asyncio.ensure_future(bot.get_updates(timeout=20))
        while not held.done():
            await asyncio.sleep(0.1)
            await bot.get_updates()
        errors = [held.exception()]
        try:
            await Bot("1:wrong", base_url=f"{server}/bot").get_me()
        except TelegramError as error:
            errors.append(error)
        return {
            "name": bot.username,
            "typed": [message.from_user.id, message.text, message.reply_to_message.message_id],
            "tapped": [query.from_user.id, query.data],
            "sent": sent.message_id,
            "left": len(left),
            "errors": [type(error).__name__ for error in errors],
        }


print(json.dumps(asyncio.run(main(*sys.argv[1:]))))
