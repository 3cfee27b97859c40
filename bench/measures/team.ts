import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { request } from 'undici'
import { answerOf, type Cluster, startCluster } from '../../e2e/support/cluster'
import { script, startMockProvider } from '../../e2e/support/mock-provider'
import { sumOf } from '../../lib/base/sum'
import { startPostgres } from '../../scripts/postgres.js'
import { type Load, LOADS, requestsOf, totalsOf } from '../support/otlp-loads'
import { phoenixReceiver, phoenixVersion } from '../support/phoenix'
import { clusterReceiver, costOfLoad, type Receiver } from '../support/receivers'
import { atMost, figure, median, quantile, repeated, type Row, time } from '../support/table'
import { treeCpu } from '../support/tree-cpu'

const LEARNERS = 200
const ROUNDS = 3
/** How long the mock takes to end each reply, as a fast model would. */
const REPLY_MS = 1000

type Learner = Pick<Cluster['admin'], 'headers' | 'dispatcher'>

const seconds = (ms: number) => figure(ms / 1000, 's')

/**
 * Starts a turn and follows it to its answer, as the page does. Gives the time at which its first step arrived. All the
 * learners share this thread, where `fetch` would take longer than the server does.
 */
async function takeTurn(origin: string, { headers, dispatcher }: Learner, turn: object): Promise<number> {
  const json = { ...headers, 'content-type': 'application/json' }
  const started = await request(`${origin}/api/runs`, {
    dispatcher,
    method: 'POST',
    headers: json,
    body: JSON.stringify(turn),
  })
  const answer = await started.body.text()
  if (started.statusCode !== 202) throw new Error(`A turn was refused: ${answer}`)
  const events = await request(`${origin}/api/runs/${JSON.parse(answer).id}/events`, { dispatcher, headers })
  let firstStep = Infinity
  let reason = 'nothing'
  for await (const line of createInterface(events.body)) {
    const event = JSON.parse(line)
    if (event.type === 'turn-started') firstStep = performance.now()
    if (event.type === 'turn-stopped') ({ reason } = event)
  }
  if (reason !== 'answered') throw new Error(`A turn ended with ${reason}.`)
  return firstStep
}

/** The class has signed in and opened the app, so each browser has its connection. The first round is each process's first. */
export async function* classroom(): AsyncGenerator<Row> {
  const postgres = await startPostgres()
  const reply = script({ calls: [{ name: 'calculate', args: { expression: '2 + 2' } }] }, { text: 'It is 4.' })
  const provider = await startMockProvider(async (...asked) => ({
    ...(await reply(...asked)),
    hold: setTimeout(REPLY_MS),
  }))
  const cluster = await startCluster(postgres.url)
  try {
    const model = await cluster.lend(provider)
    const join = await cluster.invite(LEARNERS)
    const learners = await repeated(LEARNERS, (number) => join(`Learner ${number}`))
    const { scenarios } = await answerOf(learners[0].api('scenarios'))
    const scenario = { ...scenarios.find(({ id }) => id === 'trip-cost').scenario, model }

    const cpu = () => [sumOf(cluster.processes, ({ pid }) => treeCpu(pid)), treeCpu(postgres.pid())]
    for (let round = 1; round <= ROUNDS; round++) {
      await Promise.all(learners.map(({ api }) => answerOf(api('offer'))))
      const start = performance.now()
      const cpuBefore = cpu()
      const arrivals = await Promise.all(
        learners.map((learner, number) =>
          takeTurn(cluster.url, learner, { scenario, message: `What is 2 + 2? I am number ${number}.` }),
        ),
      )
      const firstSteps = arrivals.map((arrival) => arrival - start)
      const [ours, database] = cpu().map((ms, index) => seconds(ms - cpuBefore[index]))
      const note = `median ${figure(median(firstSteps), 'ms')}; all answered after ${seconds(performance.now() - start)}, for ${ours} of CPU and ${database} of PostgreSQL's`
      const name = `${LEARNERS} learners start a turn at once, round ${round}: first step, 19 times in 20`
      yield atMost(name, quantile(firstSteps, 0.95), 1000, 'ms', note)
    }
    const report = await time(() => answerOf(cluster.admin.api('class')))
    yield atMost(`The progress and spend of ${LEARNERS} learners`, report, 500, 'ms')
  } finally {
    await Promise.all([cluster.stop(), provider.close()])
    postgres.remove()
  }
}

const LOAD: Load = { ...LOADS.many, name: '1,500 traces of 10 spans', traces: 1500, senders: 4 }

/** From the first request until every span can be read back. Each receiver has a database of its own on one server. */
export async function* teamIngest(): AsyncGenerator<Row> {
  const postgres = await startPostgres()
  const senders = Array.from({ length: LOAD.senders }, (_, sender) => [...requestsOf(LOAD, sender)])
  async function rateOf(receiver: Receiver) {
    const cpuMs = async () => (await receiver.cpuMs()) + treeCpu(postgres.pid())
    const cost = await costOfLoad({ ...receiver, cpuMs }, LOAD, senders)
    const rate = (totalsOf(LOAD).spans / (cost.sendingMs + cost.lagMs)) * 1000
    return { rate, text: `${figure(rate, 'spans/s')} for ${seconds(cost.cpuMs)} of CPU` }
  }
  const measure = `OTLP on PostgreSQL, ${LOAD.name}`
  try {
    const ours = await rateOf(await clusterReceiver(await postgres.createDatabase('ours')))
    const phoenix = phoenixVersion()
    if (!phoenix) return yield { measure, result: `${ours.text}; BENCH_PHOENIX_PYTHON names no Python with Phoenix` }
    const theirs = await rateOf(await phoenixReceiver(await postgres.createDatabase('theirs')))
    yield {
      measure: `${measure}: rate, to Phoenix ${phoenix}'s`,
      result: `${figure(ours.rate / theirs.rate, '×')} (${ours.text}, against ${theirs.text})`,
      target: 'at least 5 ×',
      holds: ours.rate / theirs.rate >= 5,
    }
  } finally {
    postgres.remove()
  }
}
