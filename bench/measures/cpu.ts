import { execFile } from 'node:child_process'
import { rmSync } from 'node:fs'
import { promisify } from 'node:util'
import { temporaryFolder } from '../../e2e/support/server'
import { PEER_ENV, peerScript } from '../support/peers'
import { atMost, figure, median, repeated, type Row } from '../support/table'
import { startTaskMock, type Task } from '../support/task'
import { startTurnscope } from '../support/turnscope'

const SHAPES = [
  [100, 2],
  [500, 2],
  [20, 48],
]

async function ownCpu(warmUp: Task, task: Task): Promise<number> {
  const server = await startTurnscope()
  await server.run(warmUp)
  const before = await server.usage()
  await server.run(task)
  const after = await server.usage()
  await server.stop()
  return after.cpuMs - before.cpuMs
}

async function peerCpu(peer: string, ...tasks: Task[]): Promise<number> {
  const cwd = temporaryFolder()
  const args = [peerScript(peer, 'loop.js'), ...tasks.map((task) => JSON.stringify(task))]
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env: PEER_ENV })
  // LangChain leaves most of a gigabyte.
  rmSync(cwd, { recursive: true })
  return Number(stdout)
}

/** Each figure is from a new process after a warm-up of ten iterations. The contenders take turns. */
export async function* cpu(): AsyncGenerator<Row> {
  const mock = await startTaskMock()
  for (const [pages, kilobytes] of SHAPES) {
    const tasks = [mock.task(10, 2000), mock.task(pages, kilobytes * 1000)] as const
    const rounds = await repeated(3, async () => [
      await ownCpu(...tasks),
      await peerCpu('langchain', ...tasks),
      await peerCpu('ai-sdk', ...tasks),
      await peerCpu('fetch', ...tasks),
    ])
    const [own, langchain, aiSdk, bare] = [0, 1, 2, 3].map(
      (index) => median(rounds.map((round) => round[index])) / pages,
    )
    const name = `CPU per iteration, ${pages} × ${kilobytes} kB`
    const beside = (peer: number) => `${figure(own, 'ms')} against ${figure(peer, 'ms')}`
    yield atMost(`${name}, to LangChain's`, own / langchain, 0.5, '×', beside(langchain))
    yield { measure: `${name}, to the AI SDK's`, result: `${figure(own / aiSdk, '×')} (${beside(aiSdk)})` }
    yield { ...atMost(`${name}, to a bare loop's`, own / bare, 2, '×', beside(bare)), target: 'aim: 2 ×' }
  }
  await mock.close()
}
