import { execFileSync, fork } from 'node:child_process'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { temporaryFolder } from '../../e2e/support/server'
import { newPage, SELECTED_STEP, signedInPage, timesToSelect, timeToShow } from '../support/browser'
import { PEER_ENV, peerScript } from '../support/peers'
import { atMost, figure, median, repeated, type Row, typical } from '../support/table'
import { startTaskMock, type Task } from '../support/task'
import { startTurnscope } from '../support/turnscope'

const MASTRA_SPAN = '[aria-label^="View details for span"]'

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

async function startStudio(task: Task) {
  const execPath = process.env.BENCH_PEER_NODE ?? process.execPath
  if (Number.parseInt(String(execFileSync(execPath, ['-p', 'process.versions.node']))) < 22)
    throw new Error('Mastra needs Node 22.13 or later. Set BENCH_PEER_NODE to the path of one.')
  const args = [JSON.stringify(task), String(await freePort())]
  const options = { execPath, cwd: temporaryFolder(), env: PEER_ENV }
  const child = fork(peerScript('mastra', 'studio.js'), args, { ...options, stdio: ['ignore', 2, 2, 'ipc'] })
  const [addresses] = await Promise.race([once(child, 'message'), once(child, 'exit')])
  if (!addresses?.trace) throw new Error('Mastra ended early. See its message above.')
  return { ...addresses, stop: () => child.kill('SIGKILL') }
}

/** Both viewers have their scripts in the browser's cache, and are opened in turns. */
export async function* open(): AsyncGenerator<Row> {
  const [mock, server] = await Promise.all([startTaskMock(), startTurnscope()])
  const task = mock.task(500, 2000)
  const url = `${server.url}/?run=${await server.run(task)}&view=graph`
  const page = await signedInPage(server)
  await timeToShow(page, url, SELECTED_STEP)
  yield typical('Select a step among 500 iterations', await timesToSelect(page, 20), 50)

  const studio = await startStudio(task)
  const theirs = await newPage()
  await timeToShow(theirs, studio.trace, MASTRA_SPAN)
  const rounds = await repeated(5, async () => {
    await theirs.goto('about:blank')
    const own = await timeToShow(page, url, SELECTED_STEP)
    await page.goto('about:blank')
    return [own, await timeToShow(theirs, studio.trace, MASTRA_SPAN)]
  })
  const [own, mastra] = [0, 1].map((index) => median(rounds.map((round) => round[index])))
  const beside = `${figure(own, 'ms')} against ${figure(mastra, 'ms')}`
  yield atMost("Open 500 iterations, to Mastra Studio's time", own / mastra, 1 / 3, '×', beside)
  await Promise.all([studio.stop(), page.close(), theirs.close(), mock.close(), server.stop()])
}
