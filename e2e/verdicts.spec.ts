import { BUILTIN_SCENARIOS } from '../lib/samples/builtin-scenarios'
import { modelUses } from '../lib/tools/outside-uses'
import { expect, expectAccessible, gate, test } from './support/fixtures'
import { runCli } from './support/server'
import { begin, summaryOf } from './support/turns'

test.use({ viewport: { width: 1280, height: 800 } })

const ZONE = 'By the zone 57 rule, what do parcels of 2, 5 and 12 kg cost?'

async function ran(api, scenario, message) {
  const id = await begin(api, 'runs', { scenario, message })
  await summaryOf(api, id)
  return id
}

test('what-if warns of the cut that loses the answer, agrees with the finding, and ranges a window', async ({
  page,
  api,
  server,
  workbench,
}) => {
  const id = await ran(api, 'fat-vs-sliced', ZONE)
  const { observations } = await (await api(`runs/${id}/what-if`, { policy: 'head:500' })).json()
  const [{ was, tokens }] = observations.sizes
  const saved = ((was - tokens) * 4).toLocaleString('en-US')
  await workbench.open(server, `/?run=${id}`)
  await expect(page.getByRole('list', { name: 'Findings' })).toContainText(`would save ${saved} tokens`)
  await workbench.button(/^Fat observation/).click()
  await expect(workbench.inspector).toContainText('11,989 tokens × 4 sends')
  await expect(workbench.inspector).not.toContainText('11,985')

  await workbench.tab('What if')
  const policy = page.getByRole('combobox', { name: 'Policy', exact: true })
  await policy.selectOption('head')
  await page.getByRole('textbox', { name: 'Cut to' }).fill('400')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('note', { name: 'Removed text' })).toContainText('asks about “zone 57”')
  await expect(page.getByRole('note', { name: 'Removed text' }).getByText('zone 57')).toBeInViewport({ ratio: 1 })
  await policy.selectOption('window')
  await expect(page.getByRole('textbox', { name: 'Tokens in a page' })).toHaveValue('1,000')
  const range = /\$[\d.]+ to \$[\d.]+.*No fetch.*saves.*One for each.*saves.*Every page.*adds/
  await expect(page.getByRole('status', { name: 'Repriced' })).toContainText(range)
  await expect(page.getByRole('note', { name: 'Removed text' })).toContainText('past the first page')
  await expectAccessible(page)

  await workbench.open(server, '/runs')
  await workbench.tab('Costliest')
  await expect(page.getByRole('table', { name: 'Costliest observations' })).toContainText('11,989')
  await workbench.tab('What if')
  await policy.selectOption('window')
  await expect(page.getByRole('region', { name: 'Repriced' })).toContainText(range)
})

test("experiments' runs are left out of the Runs page until asked for", async ({ page, api, server, workbench }) => {
  await runCli(['compare', 'fat-vs-sliced', '--policy', 'full', '--repeats', '2'], { home: server.home })
  await workbench.open(server, '/runs')
  await expect(page.getByText('Only experiments have run so far')).toBeVisible()
  await ran(api, 'fat-vs-sliced', ZONE)
  const rows = page.getByRole('table', { name: 'Runs' }).getByRole('row')
  await expect(rows).toHaveCount(2)
  await expect(page.getByRole('region', { name: 'Total cost' })).toContainText('$0.149')
  await page.getByRole('combobox', { name: 'Experiments’ runs' }).selectOption('include')
  await expect(rows).toHaveCount(4)
  await expectAccessible(page)
  await page.goBack()
  await expect(rows).toHaveCount(2)

  await workbench.open(server, '/experiments')
  await workbench.button('New').click()
  await workbench.button('Add from runs').click()
  const offered = page.getByRole('list', { name: 'Runs' }).getByRole('checkbox')
  await expect(offered).toHaveCount(1)
  await page.getByRole('switch', { name: 'Also list experiments’ runs' }).check()
  await expect(offered).toHaveCount(3)
})

test('a verdict leads with a baseline that fails', async ({ page, server, workbench }) => {
  const flags = ['--max-iterations', '2', '--policy', 'full', '--policy', 'window:500', '--repeats', '6', '--json']
  const { id, verdict } = JSON.parse(
    (await runCli(['compare', 'fat-vs-sliced', ...flags], { home: server.home })).stdout,
  )
  expect(verdict).toMatch(/^The baseline fails: full passed none of 6 runs, and 6 ended at the iteration cap/)
  await workbench.open(server, `/experiments?id=${id}`)
  await expect(page.getByRole('region', { name: 'Recommendation' })).toContainText(/^The baseline fails.*No verdict/)
  await expect(page.getByRole('table', { name: 'Savings' })).toHaveCount(0)
})

test('a cancelled trial is partial, and counts what was in flight', async ({
  page,
  api,
  server,
  workbench,
  mockProvider,
}) => {
  const held = gate()
  const mock = await mockProvider(async ({ body }, index) => {
    if (index === 24) await held.closed
    return JSON.stringify(body.tools).includes('Weather') ? { calls: [{ name: 'look', args: {} }] } : { text: 'No.' }
  })
  const model = { provider: 'compatible', id: 'mock', baseUrl: mock.url, price: { input: 1, output: 5 } }
  const request = {
    scenario: { model, tools: [{ name: 'look', description: 'Does things.', answer: { kind: 'hand' } }] },
    against: [{ name: 'Edited', tools: [{ name: 'look', description: 'Weather.', parameters: { type: 'object' } }] }],
    cases: Array.from({ length: 40 }, (_, n) => ({ prompt: `Rain on day ${n}?`, tool: 'look' })),
  }
  const asked = { kind: 'selection', request, limit: { concurrency: 1 } }
  const { id } = await (await api('experiments', { ...asked, access: { agreed: modelUses(model) } })).json()
  // Links from version 0.1 use this address.
  await workbench.open(server, `/tools?view=trials&trial=${id}`)
  await expect.poll(() => mock.requests.length).toBe(25)
  await workbench.button('Cancel').click()
  await expect(page.getByRole('list', { name: 'Verdicts' })).toContainText('partial So far, Edited against Current')
  await expect(page.getByRole('main')).toContainText('Partial result, from 24 of 80 attempts (cancelled).')
  await expect(page.getByRole('main')).toContainText('with an estimate for 1 request stopped in flight')
})

test('a diff shows a differing model setting, and calls paused runs partial', async ({
  page,
  api,
  server,
  workbench,
}) => {
  const scenario = BUILTIN_SCENARIOS.get('payments')
  const under = (model) => ran(api, { ...scenario, model }, scenario.samples[0])
  const [a, b] = [await under('scripted'), await under({ provider: 'scripted', temperature: 1 })]
  // Links from version 0.1 use this address.
  await workbench.open(server, `/compare?a=${a}&b=${b}`)
  const main = page.getByRole('main')
  await expect(main).toContainText('Run A is waiting for an approval. Run B is waiting for an approval.')
  await expect(main).toContainText('model.temperature: 1')
  await expect(main).toContainText('No step differs so far')
  await expectAccessible(page)
})
