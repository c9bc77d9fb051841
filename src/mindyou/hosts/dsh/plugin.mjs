// mindyou's plugin for DeepSeek Harness. `mindyou install dsh` copies it, and replaces the copy when it is run again.
// It passes events and tool calls to the `mindyou` program. If that is missing or fails, dsh goes on without it.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'

export const name = 'mindyou'
export const inject = ['agents', 'tools']

const HOME = dirname(fileURLToPath(import.meta.url))
const TIMEOUT_MS = 30_000
const RESTART_MS = 5_000

export function apply(ctx) {
  const attended = !ctx.get('profileContext')?.startedBundles?.includes('@deepseek-ai/dsh-headless')
  const timer = new Timer(ctx)
  const turns = new WeakMap()
  const held = new WeakSet()

  const facts = agent => {
    const isSubAgent = Boolean(agent.session.header.delegationDepth || agent.options.subagentDepth)
    const wakes = attended && !isSubAgent
    return { session_id: agent.id, cwd: agent.session.header.cwd, attended, wakes, holds: true, agent_id: isSubAgent ? agent.id : null }
  }
  const tell = (agent, event, fields) => ask({ ...facts(agent), hook_event_name: event, ...fields })
  const endTurn = async (agent, turn) => {
    turn.isOver = true
    return tell(agent, 'Stop', { last_assistant_message: turn.reply, stop_hook_active: turn.mustEnd })
  }
  const on = (event, listener) => ctx.on(event, (...values) => safely(ctx, () => listener(...values)))
  // Registers a listener that amends the other plugins' decision. If it fails or returns nothing, theirs is used.
  const after = (event, amend) =>
    ctx.on(event, async (...values) => {
      const decision = await values.at(-1)()
      return (await safely(ctx, () => amend(decision, ...values))) ?? decision
    })

  // Four of our tools have the same names as dsh's Schedule tools, and dsh's must win. A preset's tools hide ours
  // anyway. Any others are registered before the first agent is created, so we wait until then and skip the names that
  // are taken.
  let hasTools = false
  const addTools = async () => {
    const { tools = [], failure } = await ask({ request: 'tools' })
    hasTools = tools.length > 0
    for (const tool of tools.filter(each => !ctx.tools.get(each.name))) {
      const call = (tool_input, agent) => ask({ ...facts(agent), request: 'call', tool_name: tool.name, tool_input })
      ctx.tools.register({
        ...tool,
        output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
        execute: async (values, exec) => (await call(values, exec.agent)).text ?? failure,
      })
    }
  }

  on('agent/created', async ({ agent }) => {
    if (facts(agent).agent_id) return
    await Promise.all([hasTools || addTools(), tell(agent, 'SessionStart')])
    if (facts(agent).wakes) timer.follow(agent.id, true)
  })

  on('agent/disposed', ({ agent }) => {
    timer.follow(agent.id, false)
    return tell(agent, 'SessionEnd')
  })

  after('agent/pre-step', async (decision, { agent, messages, step }) => {
    const typed = messages.filter(each => each.source?.kind === 'user')
    if (decision.kind !== 'enter' || !messages.length || (step > 1 && !typed.length)) return
    await turns.get(agent.session)?.ending
    turns.set(agent.session, { reply: '' })
    const prompts = typed.length ? [...typed, ...messages.filter(isOurs)] : messages
    const answer = await tell(agent, 'UserPromptSubmit', { prompt: prompts.map(words).join('\n'), typed: typed.length > 0 })
    // Drop a stale wake: with no messages, the turn ends without a model call.
    if (answer.stale_wake && messages.every(isOurs)) return { ...decision, messages: [] }
    return { ...decision, messages: [...decision.messages, ...injected(answer)] }
  })

  after('tools/pre-execute', async (decision, exec) => {
    if (!exec.agent || decision?.kind === 'deny') return
    const answer = await tell(exec.agent, 'PreToolUse', { tool_name: exec.name, tool_input: exec.arguments })
    if (!answer.hold) return
    held.add(exec)
    return { kind: 'deny', reason: answer.text }
  })

  after('tools/post-execute', async (decision, exec, result) => {
    if (!exec.agent || held.has(exec)) return
    // dsh reports a command as a success whatever its exit code, so check that too.
    const failed = result.isError || result.value?.exitCode || result.value?.timedOut
    const [event, field] = failed ? ['PostToolUseFailure', 'error'] : ['PostToolUse', 'tool_response']
    const answer = await tell(exec.agent, event, { tool_name: exec.name, tool_input: exec.arguments, [field]: words(result) })
    if (answer.text) return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), ...injected(answer)] }
  })

  on('session/event', (session, { type, data }) => {
    const turn = turns.get(session)
    const agent = ctx.agents.get(session.id)
    if (!turn || !agent) return
    if (type === 'assistant/message') Object.assign(turn, { reply: `${turn.reply}\n${words(data.message)}`.trim(), isOver: false })
    if (type === 'compaction/end') return tell(agent, 'SessionStart', { source: 'compact' })
    // A cancelled or failed turn never emits turn-stopping, so report its end here.
    if (type === 'turn/end' && !turn.isOver) turn.ending = endTurn(agent, Object.assign(turn, { mustEnd: true }))
  })

  on('agent/turn-stopping', async ({ agent }) => {
    const turn = turns.get(agent.session)
    for (const advice of turn ? injected(await endTurn(agent, turn)) : []) {
      Object.assign(turn, { mustEnd: true, isOver: false })
      agent.steer(advice)
    }
  })

  ctx.effect(() => () => timer.stop())
}

// Delivers wakes. One mindyou process waits for all open conversations, and is restarted whenever that set changes.
class Timer {
  #ctx
  #conversations = new Set()
  #waiter

  constructor(ctx) {
    this.#ctx = ctx
  }

  follow(id, isOpen) {
    const size = this.#conversations.size
    this.#conversations[isOpen ? 'add' : 'delete'](id)
    if (this.#conversations.size !== size) this.#restart()
  }

  stop() {
    this.#conversations.clear()
    this.#restart()
  }

  #restart() {
    this.#waiter?.kill()
    this.#waiter = undefined
    if (!this.#conversations.size) return
    const waiter = start({ request: 'wait', wakes: true, conversations: [...this.#conversations] })
    const again = () => setTimeout(() => this.#waiter === waiter && this.#restart(), RESTART_MS).unref()
    this.#waiter = waiter
    if (!waiter) return again()
    waiter.on('close', again)
    createInterface({ input: waiter.stdout }).on('line', line => {
      const wake = parsed(line)
      // Use followup, not steer, so that the wake waits for a running turn to end.
      safely(this.#ctx, () => injected(wake).forEach(each => this.#ctx.agents.get(wake.session_id)?.followup(each)))
    })
  }
}

// Starts `mindyou hook dsh` with this payload. Returns the process, or undefined if it cannot be started.
function start(payload) {
  try {
    const input = JSON.stringify(payload)
    const [command, ...rest] = JSON.parse(readFileSync(join(HOME, 'mindyou.json'), 'utf8')).program
    const env = { ...process.env, DSH_HOME: HOME, PYTHONPATH: undefined, PYTHONHOME: undefined }
    const stdio = ['pipe', 'pipe', 'ignore']
    const child = spawn(command, [...rest, 'hook', 'dsh'], { env, stdio, windowsHide: true })
    child.on('error', () => {})
    child.stdin.on('error', () => {}).end(input)
    return child
  } catch {
    return undefined
  }
}

// Sends one payload and resolves to mindyou's answer, or to {} on any failure.
async function ask(payload) {
  const child = start(payload)
  if (!child) return {}
  // Use our own timer: if the program is missing, spawn's `timeout` option would keep dsh from exiting.
  const deadline = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS)
  let output = ''
  child.stdout.on('data', data => (output += data))
  await new Promise(resolve => child.on('close', resolve))
  clearTimeout(deadline)
  return parsed(output)
}

async function safely(ctx, work) {
  try {
    return await work()
  } catch (error) {
    ctx.logger?.warn(`mindyou: ${error}`)
  }
}

function parsed(text) {
  try {
    return JSON.parse(text) ?? {}
  } catch {
    return {}
  }
}

// Returns an answer's text as a list of one dsh message, or an empty list if it has none.
function injected({ text }) {
  return text ? [{ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: name } }] : []
}

function isOurs(message) {
  return message.source?.kind === name
}

function words({ content }) {
  return (content ?? []).flatMap(block => (block.type === 'text' ? [block.text] : [])).join('\n')
}
