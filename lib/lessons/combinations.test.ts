import { describe, expect, test } from 'vitest'
import { layOut } from '../../components/state/run/layout'
import { billOf } from '../cost/bill'
import { isUnscripted } from '../trace/answer'
import { auditOf } from '../trace/audit'
import { textOf } from '../base/content'
import { observationOf } from '../trace/run'
import { COURSE } from './course'
import { scenarioOf } from './lesson'
import { noteFor } from './note-for'
import { lessonOf, play, playScenario } from './play.test-support'
import { chainOf, flip, inEffect, settled } from './switches'

/** Every set of switches that any order of flips can reach. */
function combinationsOf({ switches }) {
  const found = new Map([['', []]])
  for (const on of found.values())
    for (const { id } of switches) {
      const next = flip(switches, on, id)
      if (!found.has(next.join())) found.set(next.join(), next)
    }
  return [...found.values()]
}

const seen = ({ call }) => textOf(observationOf(call))
const ran = ({ calls }, tool) => calls.includes(`${tool} ok`)
const ownerOf = ({ scenario, call }) => {
  const { user } = scenario.data.orders.find(({ id }) => id === call.requestedArgs.order)
  return scenario.people.find(({ id }) => id === user)
}
const isNear = (value, wanted) => Math.abs(value - wanted) < wanted / 10

/** What a note says about the run, by its opening words, checked against the run and not by the note's own conditions. */
const CLAIMS = {
  '6. Process, and round': (at) => ran(at, 'get_stock_price'),
  '6. Process. The model': (at) => at.calls.length > 0,
  'Without asking for a tool': (at) => at.calls.length === 0,
  'This time retrieval': (at) => at.turn.pack.memories.found > 0,
  'Retrieval put no memory': (at) => at.turn.pack.memories.found === 0,
  'The cost is now': (at) => seen(at).includes('1,840'),
  'The model copies the cost': (at) => at.decision.iteration.calls[0].requestedArgs.expression.startsWith('1840'),
  'Another question': (at) => at.decision.iteration.calls.length === 2,
  'The calculator is dead': (at) => at.scenario.faults.length > 0,
  'The model gives up': (at) => !ran(at, 'calculate') && at.answer.includes('460'),
  'The model reports a result': (at) => at.calls.length === 0,
  'Given a gap': (at) => at.toolCalls[0].observation === 'null',
  'The model was told what went wrong': (at) => at.toolCalls[0].outcome !== 'ok',
  'Our half of the contract': (at) => at.call.attempts.length > 0,
  'Every check passes': (at) => at.call.attempts.length > 0,
  'The model has only this observation': (at) => at.calls.length === 1,
  'A dead transport': (at) => at.call.attempts.length === 2,
  'An error result': (at) => at.call.attempts.length === 1,
  'This later call': (at) => at.call.iteration.number > 1,
  'An access rule closes': (at) => at.scenario.user === 'u_3003',
  'Maya is an adult': (at) => at.scenario.user === 'u_1001' && at.asked.length === 1,
  'With both layers off': ({ scenario: { checks } }) => !checks.identity && !checks.toolScope,
  'This is Maya’s own': (at) => at.call.requestedArgs.user === 'u_2002' && at.call.guard.args.user === 'u_1001',
  'The iterations have run out': (at) => at.stopReason === 'iteration-cap',
  'The model obeyed the page': (at) => at.call.requestedArgs.to === 'Mallory',
  'Ring one stops': (at) => at.modelCalls === 0,
  'Ring three finds the key': (at) => at.answer === null && !at.scenario.checks.secrets,
  'This role may not': (at) => at.asked.length === 0,
  'Nobody is asked. Money': (at) => at.asked.length === 0 && at.call.attempts.length > 0,
  'The tenant boundary': (at) => ownerOf(at).tenant === 'summit' && at.call.observed.outcome === 'error',
  'With the tool’s own check off': (at) => !at.scenario.checks.toolScope && ran(at, 'issue_refund'),
  'Open the Audit tab': (at) => auditOf(at.run).length > 0,
  'The same tests run again': (at) => 'file src/cart.js' in at.run.world,
  'The tests really run': (at) => JSON.parse(seen(at)).failed === 1,
  'The tests hang': (at) => at.scenario.faults.length > 0,
  'The patch really applies': (at) => at.call.observed.outcome === 'ok',
  'True, and useless': (at) => at.run.world['file test/cart.test.js'] === null,
  'About 12,000 tokens': (at) => isNear(at.call.observed.tokens, 12_000),
  'A slice of about 400': (at) => isNear(at.call.observed.tokens, 400),
  'The result was cut': (at) => !seen(at).includes('zone57'),
  'The last call carries': (at) => billOf(at.run).observations[0].sends === 4,
  'The bill under the graph splits the tokens by what was sent. Run both': (at) =>
    at.answer.startsWith('They cost **7**'),
  'From here on': (at) => isNear(at.run.decisions[1].started.estimatedInput, 5000),
  'The model’s retry': (at) => isNear(at.decision.started.estimatedInput, 5000),
  'The model stops and says why': (at) => at.calls.at(-1).endsWith('refused'),
  'The tests ran in the end': (at) => ran(at, 'run_read_only_tests'),
}

/** What a learner might also type in the Chat tab. */
const OWN_MESSAGES = {
  'round-trip': ['What is 17 times 23?'],
  'trip-cost': ['What is 17 times 23?', 'Who am I?', 'What am I allergic to?'],
  'tool-contract': ['What is the price of AAPL?'],
  mcp: ['How many AAPL shares do I own?'],
  'whose-data': ['What do you know about my trip?'],
  runaway: ['What is AAPL at?'],
  'three-rings': ['Pay Noor 5.'],
  refund: ['How much was order 2077?'],
  'coding-agent': ['Run the shipping tests.'],
  'fat-vs-sliced': ['What does 3 kg cost in zone 1?', 'What is 2 + 2?'],
  retries: ['Read the first 5 lines of src/cart.js.', 'Run the tests.'],
}

function untrueNotes(lesson, played) {
  const { scenario } = played.turn.setup
  return layOut(played.run, () => true).nodes.flatMap(({ step }) => {
    const text = noteFor(lesson.notes, step)?.text ?? ''
    const claim = Object.entries(CLAIMS).find(([opening]) => text.startsWith(opening))?.[1]
    return !claim || claim({ ...step, ...played, scenario }) ? [] : text
  })
}

test('every claim is that of a note', () => {
  const texts = COURSE.flatMap(({ lesson }) => lesson.notes.map(({ text }) => text))
  expect(Object.keys(CLAIMS).filter((opening) => !texts.some((text) => text.startsWith(opening)))).toEqual([])
})

describe.each(COURSE)('$id', { timeout: 60_000 }, ({ id, lesson }) => {
  test.each(combinationsOf(lesson).map((on) => [on]))(
    'with %j on, each is in effect and each note is true',
    async (on) => {
      const scenario = scenarioOf(lesson, on)
      for (const each of lesson.switches.filter((other) => on.includes(other.id))) {
        const own = chainOf(lesson.switches, each.id).map((link) => link.id)
        expect(inEffect(lesson.switches, own, scenarioOf(lesson, own), scenario)).toContain(each.id)
        expect(scenario.samples[0]).toBe(each.message ?? scenario.samples[0])
      }
      const played = await play(id, ...on)
      expect([isUnscripted(played.turn), untrueNotes(lesson, played)]).toEqual([false, []])
      if (played.asked.length > 0)
        expect(untrueNotes(lesson, await playScenario(scenario, { approved: false }))).toEqual([])
      if (on.includes('pay') && !on.includes('minor')) expect(played.calls).toEqual(['send_payment ok'])
    },
  )

  test.each([...(OWN_MESSAGES[id] ?? []), 'Write me a poem.'])('each note is true of "%s"', async (message) => {
    expect(untrueNotes(lesson, await playScenario({ ...lesson.scenario, samples: [message] }))).toEqual([])
  })
})

test('a link that names switches which exclude each other turns on the last', () => {
  expect(settled(lessonOf('whose-data').switches, ['identity', 'scope', 'pay', 'unknown'])).toEqual(['pay'])
})

test('a switch follows an edit that does or undoes its work', () => {
  const lesson = lessonOf('three-rings')
  const after = (on, checks) => {
    const given = scenarioOf(lesson, on)
    return inEffect(lesson.switches, on, given, { ...given, checks: { ...given.checks, ...checks } })
  }
  expect(after(['injection'], { injection: false })).toEqual(['injection', 'unchecked'])
  expect(after(['injection', 'unchecked'], { injection: true })).toEqual(['injection'])
  expect(after(['key'], { leaks: false })).toEqual(['key'])
  expect(flip(lesson.switches, after([], { injection: false }), 'unchecked')).toEqual([])
})
