import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { apiOf, expect, expectAccessible, test } from './support/fixtures'
import { runCli, startServer, temporaryFolder } from './support/server'

const fixture = (name: string) => readFileSync(new URL(`../lib/engine/ingest/ingest-fixtures/${name}`, import.meta.url))
const spans = JSON.parse(String(gunzipSync(fixture('vercel.json.gz')))).resourceSpans[0].scopeSpans[0].spans
const batch = (some: object[]) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: some }] }] })

/** Not `fetch`, which will not send another `Host`. */
const send = (url: string, body: string | Uint8Array, headers: Record<string, string>) =>
  new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } }
    request(url, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(body)
  })

test('the lines on the empty page bring a trace in, and its run grows on screen', async ({
  page,
  server,
  workbench,
}) => {
  await workbench.open(server, '/runs')
  await workbench.button('Send traces live').click()
  const lines = page.getByRole('tabpanel').locator('pre')
  await expect(lines).toContainText('Bearer')
  await expectAccessible(page)
  const [url, , header] = [...(await lines.innerText()).matchAll(/='(.*)'/g)].map((match) => match[1])
  const headers = { authorization: decodeURIComponent(header.replace('Authorization=', '')) }
  expect((await fetch(`${server.url}/api/runs`, { headers })).status).toBe(401)

  expect(await send(url, batch(spans.slice(0, 4)), headers)).toBe(200)
  await expect(page.getByRole('table', { name: 'Runs' })).toBeAttached()
  await workbench.button('Close').click()
  await page
    .getByRole('table', { name: 'Runs' })
    .getByRole('link', { name: /Book a table/ })
    .click()
  await expect(workbench.step(/get_weather/).first()).toBeVisible()
  await expect(workbench.step(/book_table/)).toHaveCount(0)
  await send(url, batch(spans.toReversed()), headers)
  await expect(workbench.step(/book_table/).first()).toBeVisible()

  await workbench.button('Find in this run').click()
  await page.getByLabel('Words to find').fill('calor')
  await page.getByRole('dialog').getByRole('button', { name: /calor/ }).first().click()
  await expect(workbench.inspector).toContainText('Hace calor en Lima.')
  await expect(page).not.toHaveURL(/dialog=/)

  await workbench.open(server, '/runs')
  await workbench.button('Send traces live').click()
  await expect(page).toHaveURL(/dialog=send-traces/)
  await page.reload()
  await workbench.tab('A container')
  await expect(lines).toContainText(`=http://host.docker.internal:${server.port}/v1/traces`)
  await expectAccessible(page)
})

test('the lines for a sender that logs its content bring in its spans and its logs', async ({
  page,
  server,
  workbench,
}) => {
  await workbench.open(server, '/runs')
  await workbench.button('Send traces live').click()
  await page.getByLabel('Your agent uses').selectOption('An instrumentation that logs content')
  const lines = page.getByRole('tabpanel').locator('pre')
  await expect(lines).toContainText('LOGS_HEADERS')
  await expectAccessible(page)
  const text = await lines.innerText()
  for (const signal of ['logs', 'traces']) {
    const setting = (name: string) => new RegExp(`${signal}_${name}='(.*)'`, 'i').exec(text)![1]
    const authorization = decodeURIComponent(setting('HEADERS').replace('Authorization=', ''))
    const headers = { authorization, 'content-type': 'application/x-protobuf', 'content-encoding': 'gzip' }
    const body = fixture(`../otlp-fixtures/openai-events.${signal}.pb.gz`)
    expect(await send(setting('ENDPOINT'), body, headers)).toBe(200)
  }
  await expect(page.getByRole('table', { name: 'Runs' })).toBeAttached()
  await workbench.button('Close').click()
  await page
    .getByRole('table', { name: 'Runs' })
    .getByRole('link', { name: /Read 3 pages/ })
    .click()
  await expect(page.getByText('3 model calls · 3 tool calls')).toBeVisible()
})

test('a container’s spans outlive a crash, and its name reaches nothing else', async () => {
  const env = { TURNSCOPE_INGEST_TOKEN: 'only-adds-traces' }
  const before = await startServer({ env })
  const headers = { authorization: 'Bearer only-adds-traces', host: `host.docker.internal:${before.port}` }
  expect(await send(`${before.url}/v1/traces`, batch(spans.slice(5)), headers)).toBe(200)
  expect(await send(`${before.url}/api/runs`, '{}', headers)).toBe(403)
  await before.kill()

  const after = await startServer({ env, home: before.home })
  await send(`${after.url}/v1/traces`, batch(spans.slice(0, 5)), headers)
  expect((await (await apiOf(after)('runs')).json()).runs).toMatchObject([
    { modelCalls: 5, toolCalls: 4, tokens: 1673 },
  ])
  await after.stop()
})

test('a run leaves as OTLP or CSV, from its menu and from the command line', async ({
  page,
  server,
  workbench,
  api,
}) => {
  const headers = { 'content-type': 'application/x-protobuf', 'content-encoding': 'gzip' }
  await send(`${server.url}/v1/traces`, fixture('adk-bare.pb.gz'), {
    ...headers,
    authorization: `Bearer ${server.token}`,
  })
  const listed = async () => (await (await api('runs')).json()).runs
  const [{ id, modelCalls, toolCalls, tokens }] = await listed()
  await workbench.open(server, `/?run=${id}`)
  await workbench.button('Export, replay or diff').click()
  async function saved(button: string) {
    const [download] = await Promise.all([page.waitForEvent('download'), workbench.button(button).click()])
    return readFileSync(await download.path(), 'utf8')
  }
  const exported = async (...flags: string[]) => runCli(['export', id, ...flags], { home: server.home })
  expect(await saved('CSV')).toBe(`\ufeff${(await exported('--format', 'csv')).stdout.replace(/^\ufeff/, '')}`)

  await page.getByText('OpenTelemetry', { exact: true }).click()
  const out = join(temporaryFolder(), 'run.json')
  await exported('--format', 'otlp', '--out', out)
  expect(await saved('OTLP file')).toBe(readFileSync(out, 'utf8'))

  await page.getByLabel('Endpoint').fill(server.url)
  await workbench.button('Send').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('it answered 401')
  await page.getByLabel('Headers').fill(`Authorization: Bearer ${server.token}`)
  await workbench.button('Send').click()
  await expect(page.getByText(/Sent 12 spans/)).toBeVisible()
  await expectAccessible(page)
  const again = await exported('--endpoint', server.url, '--header', `Authorization: Bearer ${server.token}`, '--json')
  expect(JSON.parse(again.stdout)).toMatchObject({ format: 'otlp', spans: 12 })
  expect(await listed()).toMatchObject([0, 1].map(() => ({ modelCalls, toolCalls, tokens })))
})
