import stringify from 'safe-stable-stringify'
import { hideTexts } from '../guards/hide-texts'
import { maskPersonalData } from '../guards/mask-personal-data'
import { textsKeptFrom } from '../guards/private-texts'
import { answerOf } from '../trace/answer'
import { failedCheck } from '../trace/check'
import { textOf } from '../base/content'
import type { LeftOut, RunEvent } from '../trace/events'
import { LEFT_OUT_MARK } from '../trace/files/export-contents'
import type { Run } from '../trace/run'
import { identityOf } from '../scenario/identity'
import type { Scenario } from '../scenario/scenario'
import { rewriteTexts } from './rewrite-texts'
import { usedBy, withoutData, withoutPrivateLists } from './used-scenario'

const WITHHELD = '[This answer was withheld, and is left out of the export.]'

const scenarioIn = (event: RunEvent): Scenario | undefined =>
  event.type === 'run-started'
    ? event.setup.scenario
    : event.type === 'setup-changed'
      ? event.change.scenario
      : undefined

function withScenario(event: RunEvent, change: (scenario: Scenario) => Scenario): RunEvent {
  const before = scenarioIn(event)
  const scenario = before && change(before)
  if (!scenario || stringify(scenario) === stringify(before)) return event
  if (event.type === 'run-started') return { ...event, setup: { ...event.setup, scenario } }
  return event.type === 'setup-changed' ? { ...event, change: { ...event.change, scenario } } : event
}

function withoutAnswer(event: RunEvent): RunEvent {
  if (event.type !== 'model-replied' || event.leftOut?.includes('answer')) return event
  const first = event.parts.find(({ type }) => type === 'text')
  const parts = event.parts.map((part) =>
    'text' in part ? { type: part.type, text: part === first ? WITHHELD : '' } : part,
  )
  return { ...event, parts }
}

/**
 * A run's events without the text that was withheld from the person in the chat. Sizes and costs stay as recorded, so the bill is the
 * same. An event that loses nothing is returned as the same reference.
 */
export function shownEvents(run: Run): RunEvent[] {
  const seen = run.main.turns.flatMap((turn) => [textOf(turn.started.content), answerOf(turn) ?? ''])
  const used = usedBy(run, seen)
  const scenarios = run.events.flatMap((event) => scenarioIn(event) ?? [])
  const others = [...new Set(scenarios.flatMap((each) => textsKeptFrom(identityOf(each), each, () => seen)))]
  const withheld = new Set<RunEvent | undefined>(
    run.decisions.flatMap(({ iteration: { turn } }) =>
      turn.output && failedCheck(turn.output.checks) ? (turn.iterations.at(-1)?.reply ?? []) : [],
    ),
  )
  const isMasked = (event: RunEvent) =>
    event.type === 'call-ended' && run.calls.get(event.call)?.iteration.turn.setup.scenario.checks.personalData

  const steps: [LeftOut, (event: RunEvent) => RunEvent][] = [
    ['answer', (event) => (withheld.has(event) ? withoutAnswer(event) : event)],
    ['data', (event) => withScenario(event, (scenario) => withoutData(scenario, used))],
    ['private', (event) => withScenario(event, withoutPrivateLists)],
    [
      'private',
      (event) => (others.length > 0 ? rewriteTexts(event, (text) => hideTexts(text, others, LEFT_OUT_MARK)) : event),
    ],
    ['masked', (event) => (isMasked(event) ? rewriteTexts(event, (text) => maskPersonalData(text).text) : event)],
  ]
  return run.events.map((recorded) =>
    steps.reduce((event, [kind, step]) => {
      const changed = step(event)
      return changed === event ? event : { ...changed, leftOut: [...new Set([...(event.leftOut ?? []), kind])] }
    }, recorded),
  )
}
