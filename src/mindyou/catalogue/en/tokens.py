SENTENCES = {
    "columns": "Id|Owner|Name|Created",
    "none": "There are no tokens. `mindyou token create OWNER` makes one.",
    "not_found": "there is no such token; `mindyou token list` shows the ids of those there are",
    "revoked": "Token {id} is revoked. Its streams and the browsers that signed in with it end too.",
    "signed_out": "Browsers of {owner} signed out: {count}.",
}
