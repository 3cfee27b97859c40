import { isSearchTool } from '../../scenario/deferral'
import { type Script, ScriptRule } from '../../scenario/script'
import type { Context } from '../../trace/context'

/** The search tool, if it may be called and this turn has not called it yet. */
export function unusedSearch({ tools, items, closing }: Context): string | undefined {
  const name = closing ? undefined : tools.find(isSearchTool)?.name
  const turn = items.slice(items.findLastIndex((item) => item.kind === 'user'))
  return turn.some((item) => item.kind === 'observation' && item.name === name) ? undefined : name
}

/**
 * Under `defer` a script plays as written, after one search by name for the tools that its topic lacks. A message with
 * no topic is searched for as it stands. A topic that calls the search itself is left to do so.
 */
export function searchFirst(context: Context, topic: Script[number] | undefined): ScriptRule | undefined {
  const tool = unusedSearch(context)
  if (tool === undefined) return undefined
  const named = (topic?.rules ?? []).flatMap(({ when, call }) => [
    ...call.map((each) => each.tool),
    ...Object.keys(when.offered ?? {}),
    ...(when.fits === undefined ? [] : [when.fits]),
  ])
  const lacked = [...new Set(named)].filter((name) => !context.tools.some((sent) => sent.name === name))
  if (topic && (lacked.length === 0 || named.includes(tool))) return undefined
  return ScriptRule.parse({
    say: `As the scripted model, I search for ${topic ? 'the tools that my script names' : 'the words of the message'}.`,
    call: [{ tool, args: { query: topic ? lacked.join(' ') : '{{message}}' } }],
  })
}
