// Passes DeepSeek Harness's events to `loresift hook`, and its answers back. Every decision is
// made there. `loresift connect dsh` installs this file and replaces it.

import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'

export const name = 'loresift'

const TIMEOUT_MS = 15_000

const textOf = (blocks) =>
  Array.isArray(blocks)
    ? blocks.filter((block) => block.type === 'text').map((block) => block.text).join('\n')
    : String(blocks ?? '')

const isPrompt = (message) => message.source?.kind === 'user'

const toMessage = (text) => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: `plugin:${name}` },
})

export function apply(ctx, { command: [program, ...args] }) {
  const states = new WeakMap()

  function stateOf(session) {
    if (!states.has(session)) states.set(session, { reply: '', compacted: false, pending: null })
    return states.get(session)
  }

  // Resolves to the hook's answer, and to an empty one whatever goes wrong.
  function hook({ header }, event, fields) {
    return new Promise((resolve) => {
      const child = spawn(program, args, {
        stdio: ['pipe', 'pipe', 'ignore'],
        timeout: TIMEOUT_MS,
        detached: process.platform !== 'win32',
        windowsHide: true,
      })
      const chunks = []
      child.on('error', () => resolve('{}'))
      child.on('close', () => resolve(Buffer.concat(chunks).toString()))
      child.stdout.on('data', (chunk) => chunks.push(chunk))
      child.stdin.on('error', () => {})
      child.stdin.end(
        JSON.stringify({
          hook_event_name: event,
          session_id: header.id,
          cwd: header.cwd,
          agent_id: header.origin === 'subagent' ? 'subagent' : null,
          ...fields,
        }),
      )
    })
      .then(JSON.parse)
      .catch(() => ({}))
  }

  // A session's hooks run one after another. An idle one starts at once, as DSH may be exiting.
  function enqueue(session, event, fields) {
    const state = stateOf(session)
    const run = () => hook(session, event, fields)
    const pending = (state.pending ? state.pending.then(run) : run()).finally(() => {
      if (state.pending === pending) state.pending = null
    })
    return (state.pending = pending)
  }

  ctx.on('session/event', (session, { type, data }) => {
    const state = stateOf(session)
    if (type === 'turn/start') state.reply = ''
    if (type === 'assistant/message') state.reply = textOf(data.message?.content) || state.reply
    if (type === 'compaction/summary') {
      state.compacted = true
      enqueue(session, 'PostCompact', { compact_summary: textOf(data.summary) })
    }
  })

  ctx.on('agent/pre-step', async ({ agent: { session }, messages }, next) => {
    const step = await next()
    if (step.kind !== 'enter') return step
    const state = stateOf(session)
    const prompts = messages.filter(isPrompt).map((message) => textOf(message.content))
    const calls = []
    if (state.compacted) calls.push(['SessionStart', { source: 'compact' }])
    if (prompts.length) calls.push(['UserPromptSubmit', { prompt: prompts.join('\n') }])
    state.compacted = false
    const texts = []
    for (const [event, fields] of calls) {
      const answer = await enqueue(session, event, { ...fields, takes_introduction: true })
      texts.push(answer?.introduction, answer?.hookSpecificOutput?.additionalContext)
    }
    return { ...step, messages: [...step.messages, ...texts.filter(Boolean).map(toMessage)] }
  })

  ctx.on('agent/turn-stopping', async ({ agent: { session } }) => {
    enqueue(session, 'Stop', { last_assistant_message: stateOf(session).reply })
  })
}
