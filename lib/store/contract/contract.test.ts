import { randomBytes } from 'node:crypto'
import { expect, test } from 'vitest'
import { ConflictError } from '../../base/input-error'
import { onEachStore } from './stores.test-support'

const event = (seq, message = '') => ({ type: 'turn-stopped', seq, at: 0, reason: 'answered', message })
const row = (id, more = {}) => ({ listing: { id, createdAt: 0 }, leaseUntil: null, ...more })

const indexed = (id, texts, more = {}) => row(id, { labels: [], rollup: 'stale', textsFrom: () => texts, ...more })
const whole = (id, revision, more = {}) => ({
  ...indexed(id, [id]),
  revision,
  digest: revision,
  formerIds: [],
  ...more,
})
const idsOf = async (page) => (await page).runs.map(({ id }) => id)

onEachStore(({ open, storage }) => {
  test('of two appends at one number, the second is refused whole', async () => {
    const store = await open()
    for (const seq of [0, 1]) {
      await store.append([event(seq, 'won')], row('a'))
      await expect(store.append([event(seq, 'lost'), event(seq + 1, 'lost')], row('a'))).rejects.toThrow(ConflictError)
    }
    await expect(store.append([event(3)], row('a'))).rejects.toThrow(ConflictError)
    expect((await store.events('a')).map(({ message }) => message)).toEqual(['won', 'won'])
    expect(await store.events('a', 1, 5)).toHaveLength(1)
  })

  test('a writer whose run was deleted does not bring it back', async () => {
    const store = await open()
    await store.append([event(0)], row('a'))
    expect(await store.deleteRuns(['a', 'a', 'other'])).toBe(1)
    await expect(store.append([event(1)], row('a'))).rejects.toThrow(ConflictError)
    expect([await store.head('a'), await store.events('a')]).toEqual([undefined, []])
  })

  test('ids come in the order stored, up to a version, or as a sample that is the same each time', async () => {
    const store = await open()
    const ids = Array.from({ length: 20 }, (_, index) => `run-${20 - index}`)
    for (const id of ids) await store.append([event(0)], row(id))
    const upTo = await store.version()
    await store.append([event(0)], row('later'))
    expect([await store.ids({}, { upTo }), await store.count({})]).toEqual([ids, 21])
    const sample = await store.ids({}, { sample: 10 })
    expect(new Set(sample).size).toBe(10)
    expect(sample).not.toEqual(ids.slice(0, 10))
    expect(await store.ids({}, { sample: 5 })).toEqual(sample.slice(0, 5))
  })

  test('a NUL and half an emoji survive in every place that holds outside text', async () => {
    const store = await open()
    const odd = 'before\0after \ud83d "\\'
    const money = { tokens: 1, usd: 0, exampleUsd: 0, unpriced: 0 }
    const rollup = {
      ...money,
      estimated: 0,
      stops: [{ reason: 'iteration-cap', tool: odd, turns: 1 }],
      tools: [
        {
          ...money,
          tool: odd,
          calls: 1,
          failures: 0,
          timed: 0,
          ms: 0,
          sized: 0,
          size: 0,
          inAgentsTokens: 0,
          inAgentsUsd: 0,
        },
      ],
      spend: [{ dimension: 'tool', at: 1, name: odd, price: 'real', estimated: 0, tokens: 1, usd: 0 }],
      advice: { source: odd, called: [odd], cases: [] },
      observations: [{ ...money, tool: odd, seq: 0, size: 1, sends: 1 }],
    }
    const listing = { id: 'a', createdAt: 0, title: odd, estimated: true }
    const index = { labels: [['tool', odd]], rollup, textsFrom: () => [`${odd} last`] }
    await store.append([event(0, odd)], { listing, leaseUntil: null, durable: true, ...index })
    await store.documents.put({ kind: 'scenario', id: 's', body: { name: odd, on: true } })

    expect(await store.events('a')).toEqual([event(0, odd)])
    expect((await store.runs({ tool: odd, q: `last ${odd}` }, 5)).runs).toMatchObject([listing])
    expect(await store.labels()).toEqual([['tool', odd]])
    expect((await store.spendRows({}, 'tool'))[0][2]).toBe(odd)
    expect(await store.adviceRollups({})).toEqual([['a', rollup.advice]])
    expect(await store.documents.ofKind('scenario')).toMatchObject([{ id: 's', body: { name: odd, on: true } }])
    const { stops, tools, observations } = await store.sumRollups({}, 0)
    expect([stops[0].tool, tools[0].tool, observations[0].tool, observations[0].title]).toEqual([odd, odd, odd, odd])
  })

  test('a lease is renewed until the run is cancelled, comes to rest or is deleted', async () => {
    const store = await open()
    await store.append([event(0)], row('a', { leaseUntil: 100 }))
    expect([await store.expired(100), await store.expired(101)]).toEqual([[], ['a']])
    expect(await store.renew('a', 200)).toBe(true)
    expect(await store.expired(101)).toEqual([])

    await store.requestCancel('a')
    await store.append([event(1)], row('a', { leaseUntil: 300 }))
    expect(await store.renew('a', 400)).toBe(false)

    await store.append([event(2)], row('a'))
    expect([await store.renew('a', 500), await store.expired(1e15)]).toEqual([false, []])

    // The old cancel does not reach into the next turn.
    await store.append([event(3)], row('a', { leaseUntil: 600 }))
    expect(await store.renew('a', 700)).toBe(true)
    await store.deleteRuns(['a'])
    expect(await store.renew('a', 800)).toBe(false)
  })

  test('appends that come together are each stored or refused by themselves', async () => {
    const store = await open()
    const appends = [
      [0, 'a'],
      [0, 'b'],
      [0, 'a'],
      [5, 'c'],
      [1, 'b'],
    ].map(([seq, id]) => store.append([event(seq)], row(id)))
    const broken = store.append([event(0)], row('d', { labels: [], textsFrom: () => JSON.parse('{') }))
    const outcomes = await Promise.allSettled([...appends, broken, store.append([event(0)], row('e'))])
    expect(outcomes.map(({ reason }) => reason?.constructor)).toEqual([
      undefined,
      undefined,
      ConflictError,
      ConflictError,
      undefined,
      SyntaxError,
      undefined,
    ])
    expect((await store.ids({})).toSorted()).toEqual(['a', 'b', 'e'])
  })

  test('a project holds nothing of another, and nothing once it is dropped', async () => {
    const [one, other] = [await storage().project('one'), await open()]
    await Promise.all([
      one.append([event(0, 'one')], indexed('a', ['apples'])),
      other.append([event(0, 'other')], row('a')),
    ])
    await one.documents.put({ kind: 'scenario', id: 's', body: {} })
    expect([
      (await other.events('a'))[0].message,
      await other.count({ q: 'apples' }),
      await other.documents.since(0),
    ]).toEqual(['other', 0, []])
    await storage().dropProject('one')
    expect([await (await storage().project('one')).count({}), await other.count({})]).toEqual([0, 1])
    await expect(storage().project('../a"')).rejects.toThrow('id')
  })

  test('a whole run is replaced by another revision of its owner’s, which keeps its annotations', async () => {
    const store = await open()
    const events = Array.from({ length: 1200 }, (_, seq) => event(seq, `step ${seq}`))
    expect(await store.put(events, whole('a', '1', { owner: 'ann', links: ['x'] }))).toBe('added')
    expect(await store.put(events, whole('a', '1'))).toBe('unchanged')
    expect(await store.events('a', 499, 3)).toEqual(events.slice(499, 502))
    await store.annotate(['a'], { labels: { team: 'red' } })
    await expect(store.put(events, whole('a', '2', { owner: 'bob' }))).rejects.toThrow(ConflictError)
    expect(await store.put(events, whole('c', '1', { owner: 'bob', formerIds: ['a'] }))).toBe('added')
    await store.deleteRuns(['c'])
    expect(await store.put(events.slice(0, 2), whole('a', '2', { owner: 'ann' }))).toBe('replaced')
    expect(await store.head('a')).toMatchObject({ owner: 'ann', eventCount: 2, revision: '2' })
    expect([await store.ids({ label: 'team=red', owner: 'ann' }), await store.linked(['x', 'y'])]).toEqual([
      ['a'],
      ['a'],
    ])

    expect(await store.put(events, whole('b', '1', { owner: 'ann', formerIds: ['a'] }))).toBe('replaced')
    expect([await store.ids({}), await store.labels(), await store.linked(['x'])]).toEqual([
      ['b'],
      [['label', 'team=red']],
      [],
    ])
    await store.deleteRuns(['b'])
    expect([await store.labels(), await store.count({ q: 'b' })]).toEqual([[], 0])
  })

  test('a run that has grown keeps its first events, and is refused if it changed meanwhile', async () => {
    const store = await open()
    const events = Array.from({ length: 1300 }, (_, seq) => event(seq))
    await store.put(events.slice(0, 1100), whole('a', '1'))
    const grown = whole('a', '2', {
      kept: 1050,
      amends: { revision: '1', eventCount: 1100 },
      textsFrom: () => ['pears'],
    })
    await store.put(events, grown)
    expect([await store.events('a'), await store.ids({ q: 'a pears' })]).toEqual([events, ['a']])
    await expect(store.put(events, grown)).rejects.toThrow(ConflictError)
  })

  test('a model call that two runs hold is counted by one', async () => {
    const store = await open()
    const paid = (at) => [{ ...event(0), at, fingerprint: 'call' }]
    await store.put(paid(2), whole('later', '1'))
    await store.put(paid(1), whole('first', '1'))
    expect([await store.miscounted(), await store.repeatedCalls('later'), await store.repeatedCalls('first')]).toEqual([
      ['later'],
      new Set(['call']),
      new Set(),
    ])
  })

  test('search finds words, the start of the last, and words side by side, however long the text', async () => {
    const store = await open()
    const filler = Array.from({ length: 150_000 }, (_, index) => `word${index} get`).join(' ')
    const texts = {
      tool: ['Calls get_weather for Zürich.'],
      apart: ['Get the weather', '東京の天気'],
      long: [`${filler} weather ${randomBytes(3000).toString('hex')}`],
    }
    for (const [id, own] of Object.entries(texts)) await store.append([event(0)], indexed(id, own))
    const queries = {
      weather: ['tool', 'apart', 'long'],
      WEATH: ['tool', 'apart', 'long'],
      'weath get': [],
      get_weather: ['tool', 'long'],
      get_weat: ['tool', 'long'],
      weather_get: [],
      zurich: ['tool'],
      東京: ['apart'],
      京東: [],
      'word149999 word0': ['long'],
      "' & !:* \\ ?": [],
    }
    for (const [q, ids] of Object.entries(queries)) expect([q, await store.ids({ q })]).toEqual([q, ids])
  })

  test('a search is counted only a little past its page, and says so', async () => {
    const store = await open()
    const ids = Array.from({ length: 460 }, (_, index) => `run-${index}`)
    await Promise.all(ids.map((id) => store.put([event(0)], whole(id, '1'))))
    const page = (offset) => store.sortedRuns({ q: 'run' }, '-started', offset, 5)
    expect(await page(0)).toMatchObject({ total: 455, atLeast: true })
    for (const offset of [10, 500])
      expect({ ...(await page(offset)), runs: [] }).toEqual({ runs: [], next: null, total: 460 })
    expect(await idsOf(page(458))).toEqual(['run-1', 'run-0'])
    expect([await store.count({ q: 'run' }), await store.count({ newest: 7 })]).toEqual([460, 7])
  })

  test('runs are paged newest first, filtered by labels and sorted by any column', async () => {
    const store = await open()
    const long = randomBytes(4000).toString('hex')
    const runs = [
      { id: 'a', createdAt: 1, title: 'beta\0', tokens: 9, team: 'red' },
      { id: 'b', createdAt: 2, title: 'Alpha \ud83d', tokens: 10, team: 'blue "x"' },
      { id: 'c', createdAt: 2, title: '', tokens: null },
    ]
    for (const { team, ...listing } of runs)
      await store.append([event(0)], {
        listing,
        leaseUntil: null,
        labels: team ? [['label', `team=${team}`]] : [['tool', long]],
      })
    const first = await store.runs({}, 2)
    expect([await idsOf(first), await idsOf(store.runs({}, 2, first.next))]).toEqual([['c', 'b'], ['a']])
    const filtered = ['team', 'team=', 'team=red', 'team=re'].map((label) => store.ids({ label }))
    expect(await Promise.all(filtered)).toEqual([['a', 'b'], ['c'], ['a'], []])
    const sorted = ['started', 'title', 'tokens', '-tokens', 'label.team'].map((sort) =>
      idsOf(store.sortedRuns({}, sort, 0, 5)),
    )
    expect((await Promise.all(sorted)).map((ids) => ids.join(''))).toEqual(['abc', 'bac', 'abc', 'bac', 'bac'])
    expect(await store.head('no\0such')).toBeUndefined()
  })

  test('a document is written only over the version that was read, and each owner has their own', async () => {
    const { documents } = await open()
    const draft = { kind: 'draft', id: 'd' }
    const version = await documents.put({ ...draft, body: 1, version: 0 })
    const racing = await Promise.allSettled([2, 3].map((body) => documents.put({ ...draft, body, version })))
    expect(racing.map(({ status }) => status)).toEqual(['fulfilled', 'rejected'])
    await documents.put({ ...draft, owner: 'ann', body: 4, version: 0 })
    await documents.put({ ...draft, body: null })
    expect(await documents.ofKind('draft')).toEqual([])
    expect((await documents.since(version, ['', 'ann'])).map(({ body }) => body)).toEqual([4, null])
  })

  test('an experiment has one owner at a time, and its attempts keep their order', async () => {
    const store = await open()
    const { experiments } = store
    await experiments.add('e', { name: 'First' }, { tasks: 1 }, { owner: 'p', until: 100 }, 'ann')
    await Promise.all(['x', 'y'].map((run) => experiments.addAttempt('e', { result: { run } })))
    expect(await experiments.attempts('e', 1)).toEqual([{ result: { run: 'y' } }])
    expect((await store.copies(new Set(['x']))).experiments).toEqual([{ id: 'e', title: 'First' }])
    await expect(experiments.claim('e', {}, { owner: 'q', until: 200 }, 50)).rejects.toThrow(ConflictError)
    await experiments.claim('e', {}, { owner: 'q', until: 200 }, 150, { from: { tasks: 1 }, to: { tasks: 2 } })
    expect([await experiments.renew('e', { owner: 'p', until: 300 }), await experiments.spec('e')]).toEqual([
      false,
      { tasks: 2 },
    ])
    expect(await experiments.rows()).toEqual([{ head: {}, madeBy: 'ann', leaseUntil: 200 }])
    await experiments.delete('e')
    expect([await experiments.rows(), await experiments.attempts('e')]).toEqual([[], []])
  })

  test('a conversation is added to only at the version that was read, and goes with its run', async () => {
    const store = await open()
    const { conversations } = store
    const change = (version, line) => ({
      id: 'c',
      source: 'otlp',
      owner: '',
      version,
      dropped: 0,
      lines: [line],
      links: ['l'],
      isIdle: false,
    })
    const read = (version, lookups = []) => ({ versions: new Map([['c', version]]), lookups })
    await conversations.save([change(1, 'one')], [], read(null))
    for (const stale of [read(null), read(1, [{ links: ['l'], found: [] }])])
      await expect(conversations.save([change(2, 'lost')], [], stale)).rejects.toThrow(ConflictError)
    await conversations.save([change(2, 'two')], [], read(1, [{ links: ['l'], found: ['c'] }]))
    expect([...(await conversations.lines({ id: 'c', version: 2 }))]).toEqual(['one', 'two'])
    expect(await conversations.lines({ id: 'c', version: 1 })).toBeUndefined()
    expect(await conversations.unbuilt()).toEqual([{ id: 'c', version: 2 }])
    expect([
      await conversations.markBuilt([
        { id: 'c', version: 2 },
        { id: 'gone', version: 1 },
      ]),
      await conversations.unbuilt(),
    ]).toEqual([['gone'], []])
    await store.deleteRuns(['c'])
    expect([await conversations.heads(['c']), await store.linked(['l'])]).toEqual([[], []])
  })

  test('a recording keeps its requests and its file for replay until its run is deleted', async () => {
    const store = await open()
    const { recordings } = store
    const save = (from) =>
      recordings.save({
        ...row('r', { leaseUntil: 9 }),
        revision: '1',
        from,
        events: [event(from)],
        requestLines: [`line ${from}`],
      })
    await save(0)
    await save(1)
    await expect(save(1)).rejects.toThrow(ConflictError)
    await recordings.renew([{ id: 'r', draft: { seq: 1, text: 'So', reasoning: '' } }], 10)
    await recordings.putReplayFile('launch', ['r'], 'a\nb')
    const lines = []
    for await (const line of recordings.requestLines('r')) lines.push(line)
    expect([lines, (await recordings.draft('r')).text, await recordings.replayFile('launch')]).toEqual([
      ['line 0', 'line 1'],
      'So',
      'a\nb',
    ])
    await store.deleteRuns(['r'])
    expect(await recordings.replayFile('launch')).toBeUndefined()
  })

  test('bytes come back as they went in: an image while something holds it, and an edit until its time', async () => {
    const { images, edits } = await open()
    const bytes = randomBytes(300)
    const staging = images.stage()
    await staging.add('digest', bytes)
    expect(bytes.equals(await images.bytesOf('digest'))).toBe(true)
    await staging.close()
    expect(await images.bytesOf('digest')).toBeUndefined()
    await edits.write('kept', bytes, Date.now() + 60_000)
    await edits.write('past', bytes, 1)
    const found = await edits.read(['kept', 'past'], Date.now())
    expect([[...found.keys()], bytes.equals(found.get('kept'))]).toEqual([['kept'], true])
  })

  test('only the first release of a hold counts', async () => {
    const { steps } = await open()
    await steps.putSession({ id: 's', breakpoints: { step: true } }, 100)
    await steps.putHold('s', { id: 'h' }, { system: '' })
    expect(await steps.sessions(50)).toMatchObject([{ id: 's', holds: [{ id: 'h' }] }])
    expect(await Promise.all(['continue', 'stop'].map((action) => steps.release('h', { action })))).toEqual([
      true,
      false,
    ])
    expect(await steps.decisions('s')).toEqual({
      breakpoints: { step: false },
      releases: new Map([['h', { action: 'continue' }]]),
    })
    expect([await steps.sessions(200), await steps.detailOf('h')]).toEqual([[], undefined])
  })

  test('prices are the same in every project', async () => {
    const [one, other] = [await open(), await open()]
    await one.prices.setOwn('model', { input: 1 }, null)
    await expect(other.prices.setOwn('model', { input: 2 }, null)).rejects.toThrow(ConflictError)
    for (const date of ['2027-01-02', '2027-01-01']) await one.prices.saveList({ date })
    expect([await other.prices.own(), await other.prices.list()]).toEqual([
      [{ input: 1, version: 1 }],
      { date: '2027-01-02' },
    ])
    expect((await other.prices.state()).version).toBe(3)
  })

  test('racing for a link or past a limit gains nothing, and a role is never lowered by joining', async () => {
    const { invitations, projects, people, credentials, server } = await storage().team()
    const expiresAt = Date.now() + 60_000
    for (const role of ['learner', 'admin'])
      await invitations.add({ digest: role, id: role, project: 'default', role, uses: 2, expiresAt })
    const join = (link, id, signedIn?) =>
      invitations.redeem(link, {
        signedIn,
        newcomer: () => ({ id, name: 'Sam', via: 'link' }),
        session: { digest: id, id, expiresAt },
      })
    expect((await Promise.all(['a', 'b', 'c', 'd'].map((id) => join('learner', id)))).filter(Boolean)).toHaveLength(2)
    const [{ id }] = await people.list()
    for (const link of ['admin', 'learner']) await join(link, 'unused', id)
    expect(await projects.placesOf(id)).toEqual([{ id: 'default', name: 'default', role: 'admin' }])
    await expect(people.remove(id)).rejects.toThrow(ConflictError)
    expect(await credentials.find(id)).toMatchObject({ person: id, expiresAt, ingest: 0, revocations: 0 })
    await credentials.endSessions(id)
    expect([await credentials.find(id), (await server.read()).revocations]).toEqual([undefined, 1])
    const blocked = await Promise.all(Array.from({ length: 5 }, () => server.countAttempt('source', 3, 60_000)))
    expect(blocked.filter(Boolean)).toHaveLength(2)
  })

  test('parallel reservations stop at the budget, and only a known cost gives any back', async () => {
    const { spend, grants } = await storage().team()
    const account = { project: 'p', day: '2027-01-02', person: 'ada' }
    const taken = await Promise.all(Array.from({ length: 20 }, () => spend.reserve(account, 10.1, 30.3, Date.now())))
    expect(taken.filter(Boolean)).toHaveLength(3)
    await spend.settle(account, 10.1, 0.25)
    await spend.settle(account, 10.1, undefined)
    expect(await spend.since('p', account.day)).toEqual([
      { person: 'ada', day: account.day, spentUsd: 0.25, heldUsd: 20.2, calls: 3 },
    ])
    expect(await spend.reserve({ ...account, person: 'bob' }, 31, 30.3, 0)).toBe(false)
    expect([await grants.put('p', 0, [1]), await grants.put('p', 0, [2])]).toEqual([true, false])
    expect(await grants.of('p')).toEqual({ version: 1, body: [1] })
  })
})
