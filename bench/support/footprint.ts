import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { startTaskMock } from './task'
import { startTurnscope } from './turnscope'

export function bytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  return files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0)
}

/** The bytes that one run of 2 kB results streams to a viewer, and that its data folder holds after a clean exit. */
export async function footprintOf(pages: number): Promise<{ streamed: number; stored: number }> {
  const [mock, server] = await Promise.all([startTaskMock(), startTurnscope()])
  const task = mock.task(pages, 2000)
  const id = await server.begin(task)
  const { byteLength: streamed } = await (await server.request(`runs/${id}/events`)).arrayBuffer()
  await server.ended(id, task)
  await Promise.all([mock.close(), server.stop()])
  return { streamed, stored: bytesIn(server.home) }
}
