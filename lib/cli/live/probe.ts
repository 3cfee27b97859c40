import { randomInt } from 'node:crypto'
import { Scenario } from '../../scenario/scenario'

export const TOOL = 'get_locker'
export const QUESTION = 'What is the code of locker 7?'
/** Only the whole result has it. */
export const FILLER = 'The door was last oiled in spring.'

/** Above the shortest prompt that any provider caches, which is 4,096 tokens. */
const RULES = 300

/** A task whose answer is known only to its tool, under a prompt long enough to be cached. */
export function newProbe(): { scenario: Scenario; code: string } {
  const code = String(randomInt(100_000, 1_000_000))
  const rules = Array.from(
    { length: RULES },
    (_, index) =>
      `Locker ${index + 1} is in row ${Math.floor(index / 20) + 1}, and is checked on day ${(index % 28) + 1} of each month.`,
  )
  const scenario = Scenario.parse({
    name: 'Live check',
    system: `You look after lockers. Call ${TOOL} to learn a code, and repeat its digits exactly.\n\n${rules.join('\n')}`,
    tools: [
      {
        name: TOOL,
        description: "Returns one locker's code and notes.",
        effect: 'read-only',
        parameters: { type: 'object', properties: { locker: { type: 'integer' } }, required: ['locker'] },
        answer: { kind: 'canned', result: { code, notes: Array<string>(20).fill(FILLER) } },
      },
    ],
    caps: { iterations: 4, costUsd: 0.5, seconds: 120 },
  })
  return { scenario, code }
}
