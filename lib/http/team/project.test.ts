import { gzipSync } from 'node:zlib'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { DAY_MS } from '../../base/utc-day'
import { budgetDay } from '../../engine/grants/budget'
import { AT_ONCE, RATE } from '../../engine/team/load-limits'
import { sweepRuns } from '../../engine/team/retention'
import { COURSE } from '../../lessons/course'
import { REVIEW } from '../../lessons/review'
import { systemClock } from '../../loop/clock'
import { dispatch } from '../dispatch'
import { sharedEngine } from '../shared-engine'
import { comparisonNamed, linesOf, ran, tried, TRIP } from './belongings.test-support'
import { hangingTurn, secretOf } from './browser.test-support'
import { sharedTeam } from './shared-team'
import { useTeamServer, visitor, withToken } from './team.test-support'
import { limits } from './within-limits'
import { turn } from './grants.test-support'

useTeamServer()
afterEach(() => void vi.restoreAllMocks())

let projects = 0
async function newProject() {
  const name = `project ${++projects}`
  const add = (person, role) => withToken(`${person} ${projects}`, role, name)
  const [admin, member, other] = [await add('Ada', 'admin'), await add('Mo', 'member'), await add('Max', 'member')]
  return { admin, member, other, learner: await add('Lee', 'learner'), classmate: await add('Lou', 'learner') }
}

const idsOf = async (client, query = '') => (await client.ask(`GET /api/runs?${query}`)).runs.map(({ id }) => id)
const chat = (...texts) => texts.map((content, place) => ({ role: place % 2 ? 'assistant' : 'user', content }))

describe('whose a run is', () => {
  test('it is listed, filtered and charted by the person who made it', async () => {
    const { member, learner } = await newProject()
    const [own, theirs] = [await ran(member), await ran(learner)]
    const fork = await ran(member, { step: 1 }, `POST /api/runs/${theirs}/forks`)
    await ran(member, { message: 'Hello' }, `POST /api/runs/${theirs}/turns`)
    expect(await idsOf(member, `owner=${member.person}`)).toEqual([fork, own])
    expect((await learner.ask('GET /api/runs')).runs).toMatchObject([{ id: theirs, owner: learner.person, turns: 2 }])
    expect((await learner.ask('POST /api/runs/copies', { ids: [theirs] })).forks).toEqual([])
    const { groups } = await member.ask('GET /api/runs/spend?by=@owner')
    expect(Object.fromEntries(groups.map(({ key, runs }) => [key, runs]))).toEqual({
      [member.person]: 2,
      [learner.person]: 1,
    })
  })

  test('a file cannot say whose it is, and a stored run that grows keeps its owner', async () => {
    const { member, learner } = await newProject()
    const theirs = await ran(learner)
    const file = await learner.ask(`GET /api/runs/${theirs}/export`)
    await learner.ask(`DELETE /api/runs/${theirs}`)
    await member.ask('POST /api/imports', { ...file, owner: learner.person })
    const texts = [...'ABCDEFGHIJ']
    await member.ask('POST /api/imports', chat(...texts.slice(0, -2)))
    await member.ask('POST /api/imports', chat(...texts))
    expect((await member.ask('GET /api/runs')).runs.map(({ owner }) => owner)).toEqual([member.person, member.person])
    expect(await idsOf(learner)).toEqual([])
  })

  test('a sent import cannot take the place of someone else’s run', async () => {
    const { member, other } = await newProject()
    const [{ id }] = (await member.ask('POST /api/imports', chat('One', 'Two'))).runs
    const { format } = await other.ask('POST /api/imports', chat('Three', 'Four'))
    const events = await linesOf(other, (await idsOf(other, `owner=${other.person}`))[0])
    const lines = [
      { type: 'run', format, run: { id: 't_new', revision: 'a', formerIds: [id], events } },
      { type: 'end', format, notes: [] },
    ]
    const body = gzipSync(lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
    const headers = { host: '127.0.0.1', authorization: `Bearer ${other.token}` }
    const response = await dispatch(
      new Request('http://127.0.0.1/api/remote/imports', { method: 'POST', body, headers }),
    )
    expect(await response.json()).toMatchObject({ runs: [{ outcome: 'added' }] })
    expect(await idsOf(member, `owner=${member.person}`)).toEqual([id])
  })

  test('a learner’s deletion by a filter takes only their own, and none if it names another', async () => {
    const { member, learner, classmate } = await newProject()
    const [kept] = [await ran(classmate), await ran(learner)]
    expect(await learner.ask('DELETE /api/runs', { filter: { owner: classmate.person } })).toMatchObject({ deleted: 0 })
    expect(await learner.ask('DELETE /api/runs', { filter: { owner: '' } })).toMatchObject({ deleted: 1 })
    expect(await idsOf(member)).toEqual([kept])
  })

  test('a member can stop another’s turn, and only its maker or an admin can delete it', async () => {
    const { admin, member, other } = await newProject()
    const [own, { id }] = [await ran(other), await member.ask('POST /api/runs', await hangingTurn(member))]
    const experiment = await tried(member, comparisonNamed('Mine'))
    for (const [route, body] of [[`runs/${id}`], ['runs', { filter: {} }], [`experiments/${experiment}`]])
      expect(await other.status(`DELETE /api/${route}`, body)).toBe(403)
    expect((await other.ask('GET /api/runs')).runs).toMatchObject([{ id, status: 'running' }, { id: own }])
    await other.ask(`POST /api/runs/${id}/cancel`)
    expect(await other.ask(`GET /api/runs/${id}/listing`)).toMatchObject({ stopReason: 'cancelled' })
    expect(await admin.ask('DELETE /api/runs', { filter: {} })).toMatchObject({ deleted: 2 })
    await admin.ask(`DELETE /api/experiments/${experiment}`)
  })
})

describe('a link', () => {
  const share = (client, target, kind = 'run') => client.ask('POST /api/shares', { kind, target })
  const open = (link) => visitor().ask('POST /api/shared', { secret: secretOf(link) })
  const statusOf = (link) => visitor().status('POST /api/shared', { secret: secretOf(link) })

  test('shows what an export does, without the mark', async () => {
    const { member, learner } = await newProject()
    const [run, experiment] = [await ran(learner), await tried(learner, comparisonNamed('<Mine>'))]
    const exported = await (await learner.raw(`GET /api/runs/${run}/export`)).text()
    await member.ask('POST /api/runs/mark', { runs: { ids: [run] }, mark: { verdict: 'bad', note: 'Copied' } })
    expect(await open(await share(learner, run))).toEqual({ kind: 'run', title: TRIP.samples[0], file: exported })
    const html = await (await learner.raw(`GET /api/experiments/${experiment}/export?format=html`)).text()
    const link = await share(learner, experiment, 'experiment')
    expect(await open(link)).toEqual({ kind: 'experiment', title: '<Mine>', html })
    await learner.ask(`DELETE /api/experiments/${experiment}`)
    expect(await statusOf(link)).toBe(404)
  })

  test('to a spend report has the figures of what its maker sees, and no run’s text', async () => {
    const { member, learner } = await newProject()
    await Promise.all([ran(member), ran(member), ran(learner)])
    const cellsOf = async (client, target) =>
      [...(await open(await share(client, target, 'spend'))).html.matchAll(/<tr><td>(.*?)<\/td><td>(\d+)/g)].map(
        ([, name, runs]) => `${name.split(' ')[0]} ${runs}`,
      )
    expect(await cellsOf(member, 'by=%40owner')).toEqual(['Mo 2', 'Lee 1', 'total 3'])
    expect(await cellsOf(learner, 'by=%40owner')).toEqual(['Lee 1', 'total 1'])
    const { html } = await open(await share(member, 'q=%3Cquarter%3E', 'spend'))
    expect(html).toContain('q: &#60;quarter&#62;')
    expect(html).not.toContain('my trip')
    expect(await member.status('POST /api/shares', { kind: 'spend', target: 'modle=a' })).toBe(400)
  })

  test('is listed for, and revoked by, its maker and admins', async () => {
    const { admin, member, learner } = await newProject()
    const run = await ran(learner)
    const [first, second] = [await share(learner, run), await share(learner, run)]
    const listed = async (client, query = '') => (await client.ask(`GET /api/shares?${query}`)).shares.length
    expect([await listed(learner), await listed(admin), await listed(member)]).toEqual([2, 2, 0])
    expect([await listed(admin, `target=${run}`), await listed(admin, 'target=another')]).toEqual([2, 0])
    expect(await member.status(`DELETE /api/shares/${first.id}`)).toBe(404)
    await learner.ask(`DELETE /api/shares/${first.id}`)
    expect([await statusOf(first), await statusOf(second)]).toEqual([404, 200])
    await admin.ask(`DELETE /api/shares/${second.id}`)
    expect(await statusOf(second)).toBe(404)
  })

  test('stays dead when its run is imported again', async () => {
    const { member } = await newProject()
    const [{ id }] = (await member.ask('POST /api/imports', chat('One', 'Two'))).runs
    const link = await share(member, id)
    await member.ask(`DELETE /api/runs/${id}`)
    expect((await member.ask('POST /api/imports', chat('One', 'Two'))).runs).toMatchObject([{ id }])
    expect(await statusOf(link)).toBe(404)
  })

  test('ends when its maker can no longer see the run, and for good when they leave', async () => {
    const { admin, member, other } = await newProject()
    const [theirs, own] = [await share(member, await ran(other)), await share(member, await ran(member))]
    const membership = `/api/projects/${member.project}/people/${member.person}`
    await admin.ask(`PUT ${membership}`, { role: 'learner' })
    expect([await statusOf(theirs), await statusOf(own)]).toEqual([404, 200])
    await admin.ask(`DELETE ${membership}`)
    await admin.ask(`PUT ${membership}`, { role: 'member' })
    expect([await statusOf(theirs), await statusOf(own)]).toEqual([404, 404])
  })
})

describe('retention', () => {
  async function daysAgo(days, work) {
    const { now } = Date
    const clocks = [Date, systemClock].map((clock) =>
      vi.spyOn(clock, 'now').mockImplementation(() => now() - days * DAY_MS),
    )
    return work().finally(() => clocks.forEach((clock) => clock.mockRestore()))
  }

  test('deletes what has been idle for that long, in that project alone', async () => {
    const [{ admin, learner }, elsewhere] = [await newProject(), await newProject()]
    const [old, continued, kept] = await daysAgo(31, () =>
      Promise.all([ran(learner), ran(learner), ran(elsewhere.member)]),
    )
    const recent = await daysAgo(29, () => ran(learner))
    await ran(learner, { message: 'Hello' }, `POST /api/runs/${continued}/turns`)
    await learner.ask('POST /api/shares', { kind: 'run', target: old })
    expect(await sweepRuns(await sharedEngine(admin.project))).toBe(0)
    expect(await admin.ask('GET /api/project/retention/preview?days=30')).toEqual({ runs: 1 })

    await admin.ask('PUT /api/project/retention', { days: 30 })
    await expect.poll(() => idsOf(admin)).toEqual([recent, continued])
    await expect.poll(async () => (await sharedTeam()).shares.inProject(admin.project)).toEqual([])
    expect(await learner.ask('GET /api/project/retention')).toEqual({ days: 30 })
    expect(await idsOf(elsewhere.member)).toEqual([kept])
  })

  test('spares a running run and one that is continued during the sweep, however many sweep', async () => {
    const { admin, member } = await newProject()
    await admin.ask('PUT /api/project/retention', { days: 1 })
    const [continued] = [await ran(member), await ran(member), await ran(member)]
    const running = await member.ask('POST /api/runs', await hangingTurn(member))
    const engine = await sharedEngine(admin.project)
    let turn
    async function deleteRuns(...chosen) {
      await (turn ??= ran(member, { message: 'Hello' }, `POST /api/runs/${continued}/turns`))
      return engine.store.deleteRuns(...chosen)
    }
    const sweep = () => sweepRuns({ ...engine, store: { ...engine.store, deleteRuns } }, Date.now() + 2 * DAY_MS)
    const [one, other] = await Promise.all([sweep(), sweep()])
    expect(one + other).toBe(2)
    expect(await idsOf(member)).toEqual([running.id, continued])
  })
})

describe('one person’s load', () => {
  async function expectRefusal(response, words) {
    expect([response.status, (await response.json()).error]).toEqual([429, expect.stringMatching(words)])
    expect(Number(response.headers.get('retry-after'))).toBeGreaterThan(0)
  }
  const lower = (limit, key, value) => vi.spyOn(limit, key, 'get').mockReturnValue(value)

  test('a turn holds its place until it ends, also when many start at once', async () => {
    lower(AT_ONCE.turns, 'most', 2)
    const { learner, classmate } = await newProject()
    const turn = await hangingTurn(learner)
    expect(await learner.status('POST /api/runs', { message: '' })).toBe(400)
    const answers = await Promise.all([1, 2, 3].map(() => learner.raw('POST /api/runs', turn)))
    const [first, second, refused] = answers.toSorted((a, b) => a.status - b.status)
    expect(second.status).toBe(202)
    await expectRefusal(refused, /2 turns under way.*cancel one/)
    await ran(classmate)
    await learner.ask(`POST /api/runs/${(await first.json()).id}/cancel`)
    await ran(learner)
  })

  test('so does an experiment', async () => {
    lower(AT_ONCE.experiments, 'most', 1)
    const { learner } = await newProject()
    const body = comparisonNamed('Hanging')
    body.request.experiment.scenario = (await hangingTurn(learner)).scenario
    const { id } = await learner.ask('POST /api/experiments', body)
    await expectRefusal(await learner.raw('POST /api/experiments', body), /experiments under way/)
    await learner.ask(`POST /api/experiments/${id}/cancel`)
    await tried(learner, comparisonNamed('Next'))
  })

  test('a stream holds its place until it is read or left', async () => {
    lower(AT_ONCE.streams, 'most', 1)
    const { learner } = await newProject()
    const [stopped, { id }] = [await ran(learner), await learner.ask('POST /api/runs', await hangingTurn(learner))]
    expect(await learner.status(`HEAD /api/runs/${id}/events`)).toBe(200)
    const open = await learner.raw(`GET /api/runs/${id}/events`)
    await expectRefusal(await learner.raw(`GET /api/runs/${stopped}/events`), /Close some tabs/)
    await open.body.cancel()
    await expect.poll(() => learner.status(`HEAD /api/runs/${stopped}/events`)).toBe(200)
  })

  test('OTLP is refused with the status that every exporter retries', async () => {
    lower(AT_ONCE.batches, 'most', 1)
    const { member, other } = await newProject()
    const send = (who) => who.status('POST /v1/traces', {}, { 'content-type': 'application/json' })
    const free = limits.take(member.person, 'batches')
    expect([await send(member), await send(other)]).toEqual([503, 200])
    free()
    expect([await send(member), await send(member)]).toEqual([200, 200])
  })

  test('endless JavaScript keeps no classmate waiting', async () => {
    const { learner, classmate } = await newProject()
    const running = (code, calls) => ({
      tools: [{ name: 'js', timeoutSeconds: 300, answer: { kind: 'javascript', code } }],
      script: [
        {
          message: '',
          rules: [
            { when: { calls: { js: 0 } }, call: Array.from({ length: calls }, () => ({ tool: 'js' })) },
            { say: 'Done.' },
          ],
        },
      ],
    })
    const scenario = running('for (;;);', 8)
    const ids = await Promise.all([1, 2, 3].map(() => learner.ask('POST /api/runs', { scenario, message: 'Go.' })))
    await expect.poll(async () => (await learner.ask(`GET /api/runs/${ids[2].id}`)).toolCalls.length).toBe(8)
    expect((await turn(classmate, running('6 * 7', 1))).results).toEqual(['42'])
    for (const { id } of ids) await learner.ask(`POST /api/runs/${id}/cancel`)
  })

  test('uploads, and requests in a row', async () => {
    lower(AT_ONCE.uploads, 'most', 0)
    lower(RATE, 'requests', 2)
    vi.spyOn(performance, 'now').mockReturnValue(performance.now())
    const { member, other } = await newProject()
    await expectRefusal(await member.raw('POST /api/imports', chat('One', 'Two')), /uploads under way/)
    await Promise.all([member.ask('GET /api/runs'), member.ask('GET /api/runs')])
    await expectRefusal(await member.raw('GET /api/runs'), /2 requests in 10 seconds/)
    await other.ask('GET /api/runs')
  })
})

test('a teacher sees each learner’s progress, runs and spend', async () => {
  const { member, learner, classmate } = await newProject()
  const [{ id, lesson }] = COURSE
  const [right, wrong] = [0, 1].map((off) => (asked) => asked.options[(asked.answer - 1 + off) % asked.options.length])
  const write = (client, address, body) => client.ask(`PUT /api/documents/${address}`, { body, version: 0 })
  await write(member, 'lesson/file:ours.yaml', { ...lesson, title: 'Ours' })
  await write(learner, 'progress/course', {
    lessons: {
      [id]: { guess: wrong(lesson.predict), ran: true, closing: right(lesson.closing) },
      'file:ours.yaml': { guess: 'No longer an option' },
    },
    review: { [REVIEW[0].question]: right(REVIEW[0]), [REVIEW[1].question]: wrong(REVIEW[1]) },
  })
  await write(classmate, 'progress/course', { lessons: { [id]: 7 }, review: 'half written' })
  const priced = { ...TRIP, model: { provider: 'scripted', price: { input: 3, output: 15 } } }
  await ran(learner, { scenario: priced, message: TRIP.samples[0] })
  await tried(learner, comparisonNamed('Mine'))
  await ran(member)
  const { spend } = await sharedTeam()
  for (const [time, usd] of [
    [Date.now(), 0.1],
    [Date.now() - 9 * DAY_MS, 0.2],
  ]) {
    const account = { project: learner.project, person: learner.person, day: budgetDay(time) }
    await spend.reserve(account, 0.5, 1, time)
    await spend.settle(account, 0.5, usd)
  }

  const { lessons, learners } = await member.ask('GET /api/class')
  const { runs } = await learner.ask('GET /api/runs?experiments=include')
  const total = (figure, some = runs) => some.reduce((sum, run) => sum + run[figure], 0)
  expect(lessons.slice(COURSE.length)).toEqual([{ id: 'file:ours.yaml', title: 'Ours' }])
  expect(learners).toMatchObject([
    {
      id: learner.person,
      lessons: { [id]: { ran: true, guess: 'wrong', closing: 'right' }, 'file:ours.yaml': { ran: false } },
      review: { answered: 2, right: 1 },
      runs: 1,
      lastRunAt: runs.at(-1).createdAt,
      tokens: total('tokens'),
      usd: expect.closeTo(
        total(
          'costUsd',
          runs.filter(({ example }) => !example),
        ),
        9,
      ),
      lentTodayUsd: 0.1,
      lentUsd: 0.3,
    },
    { id: classmate.person, review: { answered: 0 }, runs: 0, lastRunAt: null, tokens: 0, usd: 0, lentUsd: 0 },
  ])
  expect(learners[0].usd).toBeGreaterThan(0)
})

test('a learner can run every lesson', async () => {
  const { learner } = await newProject()
  for (const { id, lesson } of (await learner.ask('GET /api/lessons')).lessons) {
    const { scenario } = lesson
    await learner.ask('POST /api/preview', { scenario })
    const run = await ran(learner, { scenario, message: scenario.samples[0] })
    expect((await learner.ask(`GET /api/runs/${run}/listing`)).stopReason ?? 'paused', id).not.toMatch(
      /error|interrupted/,
    )
  }
})
