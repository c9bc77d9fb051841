SENTENCES = {
    "not_an_address": (
        "that is not a channel address; paste the whole URL, such as https://… or mailto://…, with no spaces"
    ),
    "not_a_web_address": "this kind of channel needs an http:// or https:// address with a valid host and port",
    "not_a_bot": "{address} is not a group bot's whole address; copy it again from the bot's settings",
    "incomplete_address": "part of the address is missing; it should look like {example}",
    "place_in": "{name} ({region})",
    "region_and": ", ",
    "unusable_address": (
        "Apprise cannot use {address} ({detail}); check the address, and install any package that its service needs"
    ),
    "use_vendors_address": (
        "Apprise reports this service's refusals as success; give the bot's https:// address instead, without --kind"
    ),
    "unknown_kind": "there is no such kind of channel; choose one of {kinds}",
    "bad_name": "a channel's name is 1 to {limit} letters, digits, dots, dashes or underscores, such as phone",
    "own_fallback": "{name} cannot be its own fallback; name another channel",
    "bad_quota": "a daily quota is a number from 1 to {limit}; leave it out for no quota",
    "two_secrets": "the address holds one secret and --secret gives another; keep only one",
    "takes_no_secret": (
        "{kind} channels are not signed; leave the secret out, since the address holds their credentials"
    ),
    "bad_secret": "the secret is empty or damaged (after whsec_ it must be base64); copy it again",
    "private_address": "this server does not push to private or local addresses; use a public one, or ask its operator",
    "local_target": (
        "this server pushes only by HTTP and mail, not to {scheme}://; use another service, or ask its operator"
    ),
    "file_option": "the option {option}= could read files on this server; remove it from the address",
    "service_code": "the service answered with code {number}: {detail}",
    "http_status": "the service answered HTTP {status}",
    "http_status_explained": "the service answered HTTP {status}: {detail}",
    "redirected": (
        "the service redirects (HTTP {status}), and pushes do not follow; add the channel with its final address"
    ),
    "unreachable": "the service could not be reached ({detail})",
    "no_answer": "the push was sent but no answer came, so it may or may not have arrived ({detail})",
    "unreadable_answer": (
        "the service answered HTTP {status} without saying that it took the push; check the channel's address"
    ),
    "only_queued": "the service queued the push, and does not say whether it arrived",
    "apprise_failed": "Apprise could not send the push ({detail})",
    "unexpected": "sending broke off, so the push may or may not have arrived ({detail})",
    "added": "Added {name} ({kind}). Try it: mindyou channel test {name}",
    "removed": "Removed {name}.",
    "empty_list": "No channels yet. Add one: mindyou channel add NAME URL --default",
    "headings": "Name|Kind|Address|Default|Fallback|Sent today|Replies",
    "yes": "yes",
    "exists": "there is already a channel called {name}; use `mindyou channel edit {name}`, or add --replace",
    "too_many": "an owner may have {limit} channels; remove one first",
    "not_found": "there is no channel of that name; yours are {names}",
    "none_yet": "there is no channel yet; add one with `mindyou channel add NAME URL --default`",
    "no_fallback": "there is no channel called {name} to fall back on; add it first",
    "free_quota": (
        "A free account with this service gets {limit} pushes a day. If yours is free, run "
        "`mindyou channel edit {name} --daily-quota {limit}`, so that digests leave some for timed reminders."
    ),
    "still_named": ("These reminders still name {name}, and their pushes to it will fail until you edit them: {ids}."),
    "test_title": "mindyou test",
    "test_line": "The channel {name} works ({time}).",
    "test_sent": "{name} took the test message. Check that it arrived.",
    "test_queued": ("{name} queued the test message, and does not say whether it arrived. Check that it did."),
    "test_failed": "the test of {name} failed: {cause}",
    "unknown_place": "Open-Meteo knows no place called {place}; try the nearest city, or its name in English",
    "no_weather": "no weather from Open-Meteo ({detail}); try again later",
    "unreadable_weather": "its answer could not be read",
    "forecast": "{place}: {sky}, {lowest} to {highest} °C",
    "forecast_with_chance": "{place}: {sky}, {lowest} to {highest} °C, {percent}% chance of precipitation",
    "weather_0": "clear",
    "weather_1": "mostly clear",
    "weather_2": "partly cloudy",
    "weather_3": "overcast",
    "weather_45": "fog",
    "weather_48": "freezing fog",
    "weather_51": "light drizzle",
    "weather_53": "drizzle",
    "weather_55": "heavy drizzle",
    "weather_56": "light freezing drizzle",
    "weather_57": "freezing drizzle",
    "weather_61": "light rain",
    "weather_63": "rain",
    "weather_65": "heavy rain",
    "weather_66": "light freezing rain",
    "weather_67": "freezing rain",
    "weather_71": "light snow",
    "weather_73": "snow",
    "weather_75": "heavy snow",
    "weather_77": "snow grains",
    "weather_80": "light showers",
    "weather_81": "showers",
    "weather_82": "violent showers",
    "weather_85": "light snow showers",
    "weather_86": "heavy snow showers",
    "weather_95": "thunderstorms",
    "weather_96": "thunderstorms with hail",
    "weather_99": "thunderstorms with heavy hail",
    "weather_other": "conditions unknown",
}
