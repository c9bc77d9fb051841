// mindyou's plugin for OpenCode. `mindyou install opencode` copies it, and replaces the copy when it is run again.
// It passes events and tool calls to the `mindyou` program. If that is missing or fails, OpenCode goes on without it.
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Client } from '../plugin_client.mjs'

const HOME = dirname(dirname(fileURLToPath(import.meta.url)))
const OPENING = '<mindyou>'

export async function mindyou({ client: opencode, directory }) {
  const attended = !process.argv.slice(2).some(word => word === 'run' || word === 'github')
  const sessions = new Map()
  const held = new Set()

  // A turn of ours keeps the agent and the model that the user last chose: it must not leave plan mode.
  const startTurn = (id, text) => {
    const body = { ...sessions.get(id)?.choices, parts: [{ type: 'text', text }] }
    return opencode.session.promptAsync({ path: { id }, body }).catch(() => {})
  }
  const client = new Client('opencode', join(HOME, 'mindyou.json'), { OPENCODE_CONFIG_DIR: HOME }, startTurn)
  const tell = (session, event, fields) => client.ask({ ...session.facts, hook_event_name: event, ...fields })
  const tellOfTool = async (id, event, tool_name, tool_input, fields) =>
    client.askLasting({ ...(await opened(id)).facts, hook_event_name: event, tool_name, tool_input, ...fields })

  // Resolves to what is known of a session, once its start has been reported. A sub-agent is a child session.
  const opened = async id => {
    if (!sessions.has(id)) sessions.set(id, { replies: new Map() })
    const session = sessions.get(id)
    await (session.opening ??= open(id, session))
    return session
  }
  const open = async (id, session) => {
    const parent = (await opencode.session.get({ path: { id } }).catch(() => {}))?.data?.parentID
    const own = { session_id: id, cwd: directory, attended, wakes: attended, holds: true }
    session.facts = parent ? { ...(await opened(parent)).facts, agent_id: id } : own
    if (!parent) await tell(session, 'SessionStart')
  }
  const close = async id => {
    const session = sessions.get(id)
    sessions.delete(id)
    if (session?.facts && !session.facts.agent_id) await tell(session, 'SessionEnd')
  }
  const endTurn = async (id, session) => {
    const takes_text = attended && !session.mustEnd && !session.facts.agent_id
    const last_assistant_message = [...session.replies.values()].join('\n')
    session.isBusy = false
    const { text } = await tell(session, 'Stop', { last_assistant_message, takes_text })
    session.isContinued = Boolean(text)
    if (text) startTurn(id, text)
  }

  const { tools = [], failure } = await client.ask({ request: 'tools' })
  const tool = ({ name, description, parameters }) => ({
    description,
    args: parameters.properties,
    execute: async (tool_input, { sessionID }) => {
      const { facts } = await opened(sessionID)
      return (await client.ask({ ...facts, request: 'call', tool_name: name, tool_input })).text ?? failure
    },
  })

  return {
    tool: Object.fromEntries(tools.map(each => [each.name, tool(each)])),

    // OpenCode would take every argument of a plain JSON schema for a required one.
    'tool.definition': async ({ toolID }, definition) => {
      const ours = tools.find(each => each.name === toolID && each.description === definition.description)
      if (ours) definition.jsonSchema = ours.parameters
    },

    'chat.message': async ({ sessionID }, { message, parts }) => {
      const session = await opened(sessionID)
      await session.ending
      // An attached file's content is a synthetic part, and no part of what was typed.
      const prompt = parts.flatMap(part => (part.type === 'text' && !part.synthetic ? [part.text] : [])).join('\n')
      const typed = Boolean(prompt) && !prompt.startsWith(OPENING)
      const { variant = message.variant, ...model } = message.model ?? {}
      const choices = { agent: message.agent, model, variant }
      Object.assign(session, { choices, replies: new Map(), isBusy: true, mustEnd: session.isContinued && !typed })
      // OpenCode does not say which conversation is on the screen, so only the one last written in is woken.
      if (attended && typed && !session.facts.agent_id) client.follow([sessionID])
      const { text } = await tell(session, 'UserPromptSubmit', { prompt, typed, takes_text: parts.length > 0 })
      // Parts are shown in the order of their ids.
      if (text) parts.push({ id: `${parts.at(-1).id}m`, sessionID, messageID: message.id, type: 'text', text, synthetic: true })
    },

    'tool.execute.before': async ({ tool, sessionID, callID }, { args }) => {
      const { hold, text } = await tellOfTool(sessionID, 'PreToolUse', tool, args)
      if (!hold) return
      held.add(callID)
      throw new Error(text)
    },

    'tool.execute.after': async ({ tool, sessionID, args }, result) => {
      // An MCP tool's result has `content` in place of `output`. A command is a success whatever its exit code.
      const hasOutput = typeof result?.output === 'string'
      const failed = result?.isError || (result?.metadata?.exit !== undefined && result.metadata.exit !== 0)
      const [event, field] = failed ? ['PostToolUseFailure', 'error'] : ['PostToolUse', 'tool_response']
      const fields = { [field]: hasOutput ? result.output : result?.content, takes_text: hasOutput || Array.isArray(result?.content) }
      const { text } = await tellOfTool(sessionID, event, tool, args, fields)
      if (text && hasOutput) result.output += `\n\n${text}`
      else if (text) result.content.push({ type: 'text', text })
    },

    // This binds a watch that the model starts to its conversation.
    'shell.env': async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = (await opened(sessionID)).facts.session_id
    },

    'experimental.text.complete': async ({ sessionID, partID }, { text }) => {
      sessions.get(sessionID)?.replies.set(partID, text)
    },

    event: async ({ event: { type, properties } }) => {
      const { part, info, sessionID = part?.sessionID ?? info?.id } = properties ?? {}
      const session = sessions.get(sessionID)
      if (!session?.facts) return
      if (type === 'session.error') session.mustEnd = true
      if (type === 'session.idle' && session.isBusy) session.ending = endTurn(sessionID, session)
      if (type === 'session.compacted') await tell(session, 'SessionStart', { source: 'compact' })
      if (type === 'session.deleted') await close(sessionID)
      // A tool that throws has no hook, so advice on its error waits for the next event.
      if (type === 'message.part.updated' && part.state?.status === 'error' && !held.delete(part.callID)) {
        const fields = { error: part.state.error, takes_text: false, is_interrupt: part.state.metadata?.interrupted }
        await tellOfTool(sessionID, 'PostToolUseFailure', part.tool, part.state.input, fields)
      }
    },

    dispose: async () => {
      client.stop()
      await Promise.all([...sessions].map(async ([id, session]) => (await session.ending, close(id))))
    },
  }
}
