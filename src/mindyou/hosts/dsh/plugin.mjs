// mindyou's plugin for DeepSeek Harness. `mindyou install dsh` copies it, and replaces the copy when it is run again.
// It passes events and tool calls to the `mindyou` program. If that is missing or fails, dsh goes on without it.
import { randomUUID } from 'node:crypto'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Client } from '../plugin_client.mjs'

export const name = 'mindyou'
export const inject = ['agents', 'tools']

const HOME = dirname(fileURLToPath(import.meta.url))

export function apply(ctx) {
  const attended = !ctx.get('profileContext')?.startedBundles?.includes('@deepseek-ai/dsh-headless')
  // Use followup, not steer, so that a wake waits for a running turn to end.
  const wake = (id, text) => safely(ctx, () => injected({ text }).forEach(each => ctx.agents.get(id)?.followup(each)))
  const client = new Client('dsh', join(HOME, 'mindyou.json'), { DSH_HOME: HOME }, wake)
  const followed = new Set()
  const turns = new WeakMap()
  const held = new WeakSet()

  const facts = agent => {
    const isSubAgent = Boolean(agent.session.header.delegationDepth || agent.options.subagentDepth)
    const wakes = attended && !isSubAgent
    return { session_id: agent.id, cwd: agent.session.header.cwd, attended, wakes, holds: true, agent_id: isSubAgent ? agent.id : null }
  }
  const tell = (agent, event, fields) => client.ask({ ...facts(agent), hook_event_name: event, ...fields })
  const tellOfTool = ({ agent, name, arguments: tool_input }, event, fields) =>
    client.askLasting({ ...facts(agent), hook_event_name: event, tool_name: name, tool_input, ...fields })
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
    const { tools = [], failure } = await client.ask({ request: 'tools' })
    hasTools = tools.length > 0
    for (const tool of tools.filter(each => !ctx.tools.get(each.name))) {
      const call = (tool_input, agent) => client.ask({ ...facts(agent), request: 'call', tool_name: tool.name, tool_input })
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
    if (facts(agent).wakes) client.follow(followed.add(agent.id))
  })

  on('agent/disposed', ({ agent }) => {
    if (followed.delete(agent.id)) client.follow(followed)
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
    const answer = await tellOfTool(exec, 'PreToolUse')
    if (!answer.hold) return
    held.add(exec)
    return { kind: 'deny', reason: answer.text }
  })

  after('tools/post-execute', async (decision, exec, result) => {
    if (!exec.agent || held.has(exec)) return
    // dsh reports a command as a success whatever its exit code, so check that too.
    const failed = result.isError || result.value?.exitCode || result.value?.timedOut
    const [event, field] = failed ? ['PostToolUseFailure', 'error'] : ['PostToolUse', 'tool_response']
    const answer = await tellOfTool(exec, event, { [field]: words(result) })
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

  ctx.effect(() => () => client.stop())
}

async function safely(ctx, work) {
  try {
    return await work()
  } catch (error) {
    ctx.logger?.warn(`mindyou: ${error}`)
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
