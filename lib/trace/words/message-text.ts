import { type Content, textOf } from '../../base/content'

/** What coding agents put beside a person's words, and what they put around them. */
const ADDED = [
  'system-reminder',
  'environment_details',
  'local-command-caveat',
  'ide_opened_file',
  'ide_selection',
  'session_context',
]
const AROUND = ['task', 'user_message', 'user_query', 'feedback']

/** Takes the first element of this name out of a text. */
function take(text: string, tag: string): { inner?: string; rest: string } {
  const start = text.indexOf(`<${tag}>`)
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start)
  if (end < 0) return { rest: text }
  const inner = text.slice(start + tag.length + 2, end).trim()
  return { inner, rest: (text.slice(0, start) + text.slice(end + tag.length + 3)).trim() }
}

/** Codex puts these in parts of their own, around each image. */
const IMAGE_TAG = /^(<image name=[^>]*>|<image>|<\/image>)$/

function typedText(text: string): string {
  if (IMAGE_TAG.test(text)) return ''
  const tag = /^\s*<([\w-]+)>/.exec(text)?.[1] ?? ''
  if (tag.startsWith('command-')) {
    const name = take(take(text, 'command-message').rest, 'command-name')
    const { inner = '', rest } = take(name.rest, 'command-args')
    return name.inner ? `/${name.inner.replace(/^\//, '')} ${inner}`.trim() + (rest && `\n${rest}`) : text
  }
  const { inner, rest } = take(text, tag)
  if (inner === undefined) return text
  if (tag === 'bash-input') return `!${inner}`
  if (ADDED.includes(tag)) return rest
  return AROUND.includes(tag) ? `${inner}\n${take(rest, 'environment_details').rest}`.trim() : text
}

/** A message as the person typed it, such as `/review src`, without the tags that their agent sent it in. */
export function messageText(content: Content): string {
  const typed = content.flatMap((part) => (part.type === 'text' && typedText(part.text)) || [])
  return typed.join('\n') || textOf(content)
}
