import { readFileSync } from 'node:fs'

const TICK_MS = 10

/** The processor time, in milliseconds, of a process and of its children, living or ended. It needs Linux. */
export function treeCpu(pid: number): number {
  const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8')
  try {
    const ticks = read('stat').split(') ')[1].split(' ').slice(11, 15).map(Number)
    const children = read(`task/${pid}/children`).split(' ').filter(Boolean).map(Number)
    return [...ticks.map((count) => count * TICK_MS), ...children.map(treeCpu)].reduce((sum, ms) => sum + ms)
  } catch {
    // It has just ended.
    return 0
  }
}
