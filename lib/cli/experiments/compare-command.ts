import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { Design } from '../../experiments/compare/design'
import { wordsOf } from '../../tools/config/command-words'
import { numeric, type ScenarioFlags } from '../scenario-flags'

export interface ProgramFlags extends ScenarioFlags {
  /** The words after `--`. */
  command?: string[]
  fresh?: boolean
  setup?: string
  expectRun?: string[]
}

const OF_THE_JUDGE = ['model', 'baseUrl', 'price'] as const
const OF_THE_LOOP =
  `system allow cache cheaper retries fault on off maxTokens maxFailures hostedTool dataStore mcp mcpConfig
  header catalog defer keep readOnly identityArg approve user tenant role segment surface fresh`.split(/\s+/)

/** A flag that would silently do nothing to someone else's program is refused. */
export function refuseLoopFlags(flags: ProgramFlags, isJudged: boolean): void {
  const unusable = [...OF_THE_LOOP, ...(isJudged ? [] : OF_THE_JUDGE)]
  const [key] = Object.entries(flags).find(([name, value]) => value !== undefined && unusable.includes(name)) ?? []
  if (key === undefined) return
  const flag = `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`
  const instead =
    key === 'price'
      ? 'Price its model with: turnscope prices set MODEL IN,OUT'
      : 'To change its prompt, tools or model, use --variant FILE.'
  throw new InputError(`${flag} is for a scenario, and cannot apply to a command. ${instead}`)
}

export const setupFrom = ({ setup }: ProgramFlags): string[] | undefined =>
  setup === undefined ? undefined : wordsOf(setup, '--setup')

export const runChecksFrom = ({ expectRun = [] }: ProgramFlags): string[][] =>
  expectRun.map((line) => wordsOf(line, '--expect-run'))

/** A bare `--env NAME` is inherited anyway. */
export const envFrom = ({ env = [] }: ProgramFlags): Record<string, string> =>
  Object.fromEntries(env.flatMap((text) => (text.includes('=') ? [text.split(/=(.*)/s, 2)] : [])))

/** The caps on each attempt of a command. Only its time has a default. */
export function capsFrom(flags: ProgramFlags, given: Design['caps']): Design['caps'] {
  const { shape } = Design.shape.caps.unwrap()
  const read = (key: keyof typeof shape, flag: string, text?: string) => {
    if (text === undefined) return given?.[key]
    return text === 'none' && key !== 'seconds' ? undefined : parseWith(shape[key], numeric(text), flag)
  }
  const caps = {
    seconds: read('seconds', '--max-seconds', flags.maxSeconds ?? flags.timeout),
    iterations: read('iterations', '--max-iterations', flags.maxIterations),
    costUsd: read('costUsd', '--max-cost', flags.maxCost),
  }
  return Object.values(caps).some(Boolean) ? caps : undefined
}
