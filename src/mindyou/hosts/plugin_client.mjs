// How mindyou's JavaScript plugins talk to the `mindyou` program. The installer puts this text in place of its import.
// If the program is missing, fails or hangs, every answer is {}, and the host goes on without it.
import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const TIMEOUT_MS = 30_000
const TOOL_EVENT_TIMEOUT_MS = 10_000
const RESTART_MS = 5_000

export class Client {
  #host
  #record
  #variables
  #onWake
  #conversations = []
  #child
  #restingUntil = 0

  // `record` is the path of mindyou.json. `onWake` is called with a conversation's id and the text of its wake.
  constructor(host, record, variables, onWake) {
    this.#host = host
    this.#record = record
    this.#variables = variables
    this.#onWake = onWake
  }

  // Sends one payload to a process of its own, and resolves to the answer.
  async ask(payload) {
    const input = JSON.stringify(payload)
    const child = this.#start()
    if (!child) return {}
    // Use our own timer: if the program is missing, spawn's `timeout` option would keep the host from exiting.
    const deadline = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS)
    let output = ''
    child.stdout.on('data', data => (output += data))
    child.stdin.end(input)
    await new Promise(resolve => child.on('close', resolve).on('error', resolve))
    clearTimeout(deadline)
    return parsed(output)
  }

  // Sends a tool event to the lasting process, which is started if there is none, and resolves to the answer.
  async askLasting(payload) {
    const child = this.#lasting()
    return child ? this.#send(child, payload) : {}
  }

  // From now on, wakes these conversations and no others.
  follow(conversations) {
    this.#conversations = [...conversations]
    if (this.#child) this.#send(this.#child, { conversations: this.#conversations })
    else if (this.#conversations.length) this.#lasting()
  }

  stop() {
    this.#conversations = []
    this.#child?.stdin.end()
    this.#child = undefined
  }

  #lasting() {
    if (this.#child || Date.now() < this.#restingUntil) return this.#child
    const child = (this.#child = this.#start('--lasting'))
    const again = () => setTimeout(() => this.#conversations.length && this.#lasting(), this.#rest()).unref()
    if (!child) return void again()
    child.waiting = []
    createInterface({ input: child.stdout }).on('line', line => {
      const answer = parsed(line)
      if (answer.session_id) this.#onWake(answer.session_id, answer.text)
      else child.waiting.shift()?.(answer)
    })
    const ended = () => {
      for (const resolve of child.waiting.splice(0)) resolve({})
      if (this.#child !== child) return
      this.#child = undefined
      again()
    }
    child.on('close', ended).on('error', ended)
    // It must not keep a one-shot run from exiting. It ends by itself when its input does.
    for (const handle of [child, child.stdin, child.stdout]) handle.unref?.()
    this.#send(child, { conversations: this.#conversations })
    return child
  }

  #rest() {
    return Math.max(0, this.#restingUntil - Date.now()) + RESTART_MS
  }

  async #send(child, payload) {
    const line = `${JSON.stringify(payload)}\n`
    // A late answer would count as delivered, so a process that hangs is killed, and the next is not tried at once.
    const deadline = setTimeout(() => {
      this.#restingUntil = Date.now() + TIMEOUT_MS
      child.kill('SIGKILL')
    }, TOOL_EVENT_TIMEOUT_MS)
    const answer = new Promise(resolve => child.waiting.push(resolve))
    child.stdin.write(line)
    return answer.finally(() => clearTimeout(deadline))
  }

  #start(...flags) {
    try {
      const [command, ...rest] = JSON.parse(readFileSync(this.#record, 'utf8')).program
      const { PYTHONPATH, PYTHONHOME, ...env } = { ...process.env, ...this.#variables }
      const options = { env, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true }
      const child = spawn(command, [...rest, 'hook', this.#host, ...flags], options)
      child.on('error', () => {}).stdin.on('error', () => {})
      return child
    } catch {
      return undefined
    }
  }
}

function parsed(text) {
  try {
    return JSON.parse(text) ?? {}
  } catch {
    return {}
  }
}
