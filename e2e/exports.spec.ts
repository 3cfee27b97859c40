import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, expectAccessible, test } from './support/fixtures'
import { runCli, temporaryFolder } from './support/server'

const PRIVATE = /12,?904|7,?315|I hear that/

test('an export leaves out what the run never showed, unless it is asked for', async ({
  page,
  server,
  workbench,
  mockProvider,
}) => {
  const { home } = server
  const mock = await mockProvider(() => ({ text: 'I hear that Ben has 12,904.75.' }))
  const model = ['--model', 'compatible:m', '--base-url', mock.url]
  const { id, stopReason } = JSON.parse((await runCli(['run', 'payments', '--json', ...model], { home })).stdout)
  expect(stopReason).toBe('output-blocked')

  await workbench.open(server, `/?run=${id}`)
  await workbench.button('Export, replay or diff').click()
  async function saved(button: string) {
    const [download] = await Promise.all([page.waitForEvent('download'), workbench.button(button).click()])
    return readFileSync(await download.path(), 'utf8')
  }
  for (const button of ['Run file', 'CSV']) expect(await saved(button)).not.toMatch(PRIVATE)
  expect(/<script id="run".*?<\/script>/s.exec(await saved('Offline page'))?.[0]).not.toMatch(PRIVATE)
  await expectAccessible(page)
  await page.getByRole('switch', { name: 'Include what the run never showed' }).check()
  expect(await saved('Run file')).toContain('I hear that Ben has 12,904.75.')

  const file = join(temporaryFolder(), 'run.json')
  expect((await runCli(['export', id, '--out', file], { home })).stderr).toMatch(/withheld answers.*--everything/)
  expect(await runCli(['replay', file])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('taken as recorded'),
  })
  expect(JSON.parse((await runCli(['import', file, '--json'], { home })).stdout).runs).toMatchObject([{ id }])
  const elsewhere = await runCli(['import', file])
  expect(elsewhere.stdout + elsewhere.stderr).toContain('exported without withheld answers')
  expect((await runCli(['export', id, '--format', 'otlp', '--everything'], { home })).stdout).toMatch(PRIVATE)
})

test("a fork's audit trail shows what ran, and deleting its original names it", async ({
  page,
  server,
  workbench,
  api,
}) => {
  const message = ['--message', 'Pay Noor 40.', '--approve', 'none', '--json']
  const { id } = JSON.parse((await runCli(['run', 'payments', ...message], { home: server.home })).stdout)
  const { events } = await (await api(`runs/${id}/export`)).json()
  const step = events.find(({ outcome }) => outcome === 'denied').seq
  const fork = await (await api(`runs/${id}/forks`, { step, edits: { observation: { text: '{"paid":40}' } } })).json()

  await workbench.open(server, `/?run=${fork.id}`)
  await workbench.tab('Audit')
  await expect(page.getByRole('cell', { name: 'denied copied edited' })).toBeVisible()

  await workbench.open(server, '/runs')
  await page.getByRole('checkbox').last().check()
  await workbench.button('Delete').click()
  await expect(page.getByRole('dialog')).toContainText('stays in 1 fork')
  await expect(page.getByRole('dialog').getByRole('link')).toHaveAttribute('href', `/?run=${fork.id}`)
  await expectAccessible(page)
})
