import { formatCount, plural } from '../../base/format'
import { SLICE, SLICE_POLICY } from '../fat'
import { modelLineOf } from '../framing/family'
import { cacheRemedy, noCacheRemedy } from './cache-remedies'
import { isChangingTool, isLookingTool } from './call-purpose'
import { LONG_AT_A_TURN, LONG_IN_A_TURN, REBUILT } from './detectors/fresh-starts'
import { FAIR_HUNT } from './detectors/hunts'
import { errorPaste } from './error-rules'
import type { Merged } from './merge-cases'
import { instruction, isCodingAgent, type Remedy, setting, variantFile } from './pastes'
import { originWords, toolWords } from './sighting-words'

/** The history at which to compact, and the prompt before it. */
const COMPACT_AT = LONG_IN_A_TURN + REBUILT

function unusedTools({ subject: server, tools: unused }: Merged): Remedy {
  return {
    title: `Turn off ${plural(unused.length, 'tool')}${server ? ` of the server ${server}` : ''} that no run called`,
    more: `Unused: ${toolWords(unused)}.`,
    guess: null,
    paste: variantFile({ overrides: Object.fromEntries(unused.map((tool) => [tool, { enabled: false }])) }),
  }
}

function shorterResults(item: Merged, policy: string) {
  const { source, tool = '', command } = item
  // No instruction shortens what a tool says back after a change.
  if (!isCodingAgent(source) || isChangingTool(tool)) return variantFile({ policy: [`${tool}=${policy}`] })
  const rule = command
    ? `Keep the output of \`${command}\` short: narrow it with its own flags, or send it to a file and search that.`
    : isLookingTool(tool)
      ? `With ${tool}, ask for only the part you need: search first, then give a range, a filter or a limit.`
      : `Ask ${tool} for a short result: only the facts that the next step needs.`
  return instruction(source, rule)
}

function cheaperModel({ source, tool, subject, detail: id = '' }: Merged): Remedy {
  const { vendor } = modelLineOf({ provider: 'compatible', id })
  const variant = vendor && !tool ? variantFile({ model: { provider: vendor, id } }) : []
  const rule = instruction(source, `Give a sub-agent that only searches and reads the model ${id}.`)
  return {
    title: `Try ${id} in place of ${subject} for ${tool ? `the sub-agents of ${tool} that only read` : 'short tasks'}`,
    guess: `${id} does the work as well, in as many steps`,
    paste: tool
      ? rule
      : isCodingAgent(source)
        ? [{ into: 'the agent, before a short task', text: `/model ${id}` }]
        : variant,
  }
}

/** What to change about a cause, in the terms of the agent whose run it cost most. */
export function remedyFor(item: Merged): Remedy {
  const { source, tool, subject = '' } = item
  switch (item.kind) {
    case 'repeated-error':
      return {
        title: `Stop ${originWords(item)} failing with “${subject}”`,
        guess: 'the model gets it right the first time once it is told',
        paste: errorPaste(source, item),
      }
    case 'unused-tools':
      return unusedTools(item)
    case 'no-cache':
      return noCacheRemedy(item)
    case 'broken-cache':
      return cacheRemedy(item)
    case 'repeated-read':
      return {
        title: `Do not repeat calls to ${tool}`,
        guess: null,
        paste: instruction(source, `Before you call ${tool}, check whether its result is already in the conversation.`),
      }
    case 'long-context':
      return {
        title: 'Start afresh or compact before the context grows long',
        more: `Do it at a new task once the history passes ${formatCount(LONG_AT_A_TURN)} tokens, and within one at ${formatCount(LONG_IN_A_TURN)}.`,
        guess: `a summary and reading again take ${formatCount(REBUILT)} tokens, and the work goes as before`,
        paste: [
          ...setting(source, {
            claude: { autoCompactWindow: COMPACT_AT },
            codex: `model_auto_compact_token_limit = ${COMPACT_AT}`,
          }),
          ...instruction(
            source,
            'When a task is done and the conversation is long, write a short handover and suggest a new conversation.',
          ),
        ],
      }
    case 'long-hunt':
      return {
        title: 'Cut fruitless searches short',
        guess: `the first ${FAIR_HUNT} model calls of each hunt were enough`,
        paste: instruction(
          source,
          `If ${FAIR_HUNT} searches in a row find nothing, stop, say what you are looking for, and ask.`,
        ),
      }
    case 'fat-observation':
      return {
        title: `Cut the long results of ${originWords(item)}`,
        guess: `${SLICE} tokens of each were enough, so this is the most it can save`,
        paste: shorterResults(item, SLICE_POLICY),
      }
    case 'small-results':
      return {
        title: `Trim the many small results of ${originWords(item)}`,
        guess: 'half of their text was not needed',
        paste:
          isCodingAgent(source) && !item.command && isLookingTool(tool ?? '')
            ? instruction(
                source,
                `When a question needs many calls to ${tool}, give it to a sub-agent, so that only the answer stays in the context.`,
              )
            : shorterResults(item, 'compact'),
      }
    case 'cheaper-model':
      return cheaperModel(item)
  }
}
