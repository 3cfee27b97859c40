import { hideTexts } from '../guards/hide-texts'
import { personalDataFilter } from '../guards/filter-result'
import { textsKeptFrom } from '../guards/private-texts'
import { textOf } from '../base/content'
import { LEFT_OUT_MARK } from '../trace/files/export-contents'
import { failureKey } from '../trace/fold'
import type { Run } from '../trace/run'
import { SampleData } from '../scenario/sample-data'
import type { Scenario } from '../scenario/scenario'
import type { DefinedTool } from '../scenario/tool'
import { rewriteTexts } from './rewrite-texts'

/** What a run drew from its scenario. */
export interface Used {
  /** The messages that the person typed and the answers that they were given. */
  seen: string[]
  /** The lines of its context packs. */
  memories: Set<string>
  /** The name of each tool that was asked for, and the `failureKey` of each call. */
  calls: Set<string>
}

const NOTHING_USED: Used = { seen: [], memories: new Set(), calls: new Set() }

export function usedBy({ events, calls }: Run, seen: string[]): Used {
  const packs = events.flatMap((event) => (event.type === 'context-packed' && event.memories?.content) || [])
  const keys = [...calls.values()].flatMap(({ tool, requestedArgs }) =>
    tool ? [tool.source.name, failureKey(tool.source.name, requestedArgs)] : [],
  )
  return { seen, memories: new Set(textOf(packs).split('\n')), calls: new Set(keys) }
}

function usedAnswer({ name, answer }: DefinedTool, { calls }: Used): DefinedTool['answer'] {
  if (answer.kind === 'canned' && !calls.has(name)) return { ...answer, result: LEFT_OUT_MARK }
  if (answer.kind !== 'hand' || !answer.recorded) return answer
  return { ...answer, recorded: answer.recorded.filter(({ args }) => calls.has(failureKey(name, args))) }
}

export const withoutPrivateLists = (scenario: Scenario): Scenario => ({
  ...scenario,
  people: scenario.people.map((person) => ({ ...person, private: [] })),
})

/** Without the data, documents and written results that tools could have read. What they did read is in the run's results. */
export function withoutData(scenario: Scenario, used: Used): Scenario {
  const { data, script } = scenario
  const memories = data.memories.filter(({ text }) => used.memories.has(`- ${JSON.stringify(text)}`))
  const tools = scenario.tools.map((tool) => ({ ...tool, answer: usedAnswer(tool, used) }))
  // Here even the signed-in person's own private text was never on screen.
  const unseen = textsKeptFrom(null, scenario, () => used.seen)
  const hide = (text: string) => hideTexts(text, unseen, LEFT_OUT_MARK)
  const hideAndMask = (text: string) => personalDataFilter(scenario, hide(text)).text
  return {
    ...scenario,
    ...rewriteTexts({ script }, hide),
    tools: tools.map((tool) => ({ ...tool, answer: rewriteTexts(tool.answer, hideAndMask) })),
    data: { ...SampleData.parse({}), server: data.server, memories },
  }
}

/** A scenario as a report may hold it, which shows none of its data. */
export function scenarioForReport(scenario: Scenario): Scenario {
  const everyones = textsKeptFrom(null, scenario, () => [])
  const bare = withoutPrivateLists(withoutData(scenario, NOTHING_USED))
  return rewriteTexts(bare, (text) => hideTexts(text, everyones, LEFT_OUT_MARK))
}
