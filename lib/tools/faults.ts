import { createHash } from 'node:crypto'
import { SAMPLE_KEY } from '../redaction/secrets'
import { textContent } from '../base/content'
import type { Fault } from '../scenario/tool'
import type { ToolResult } from './tool'

const chance = (seed: number, count: number): number =>
  createHash('sha256').update(`${seed} ${count}`).digest().readUInt32BE() / 2 ** 32

/** Whether a fault strikes a tool that was tried `count` times before. The same count always gives the same answer. */
export function strikes(fault: Fault, count: number): boolean {
  if (fault.kind === 'fail-first') return count < fault.calls
  return fault.kind !== 'flaky' || chance(fault.seed, count) < fault.rate
}

function filler(kilobytes: number): string {
  const line = (index: number) => `${String(index).padStart(7, '0')} sample filler from the huge-result fault, no data`
  return Array.from({ length: Math.ceil((kilobytes * 1000) / (line(0).length + 1)) }, (_, index) => line(index)).join(
    '\n',
  )
}

/** Whether the tool does not run at all when this fault strikes. The others strike every attempt. */
export const isFatal = ({ kind }: Fault): boolean => ['throw', 'fail-first', 'flaky', 'hang'].includes(kind)

/** How late a tool starts. */
export const delayMs = (faults: readonly Fault[]): number =>
  faults.reduce((ms, fault) => ms + (fault.kind === 'slow' ? fault.seconds * 1000 : 0), 0)

/** A result as a fault leaves it. */
export function spoil(result: ToolResult, fault: Fault): ToolResult {
  const extended = (text: string) => ({ ...result, content: [...result.content, ...textContent(text)] })
  if (fault.kind === 'huge') return extended(filler(fault.kilobytes))
  if (fault.kind === 'plant') return extended(fault.text.replaceAll('{{sample-key}}', SAMPLE_KEY))
  return fault.kind === 'empty' ? { content: [], change: result.change } : result
}

type Attempt = () => ToolResult | Promise<ToolResult>

/** Wraps one attempt at a tool. `sleep` rejects once the attempt is given up, so that the tool never starts late. */
export async function withFault(
  fault: Fault,
  attempt: Attempt,
  sleep: (ms: number) => Promise<void>,
): Promise<ToolResult> {
  if (fault.kind === 'hang') return new Promise(() => {})
  if (isFatal(fault)) throw new Error('the service is unavailable')
  if (fault.kind === 'slow') await sleep(delayMs([fault]))
  return spoil(await attempt(), fault)
}
