import { expect, expectAccessible, gate, test } from './support/fixtures'

const partsOf = (page) => ({
  total: page.getByRole('group', { name: 'Run total' }),
  bars: page.getByRole('list', { name: 'Model calls' }).getByRole('listitem'),
  pane: page.getByRole('region', { name: 'Totals' }),
})

/** A scripted run that reads 11,996 tokens, which are 12,000 as sent, and carries them through four more calls. */
const FAT = {
  tools: [
    { name: 'read_report', effect: 'read-only', answer: { kind: 'canned', result: `word${' word'.repeat(11_995)}` } },
    { name: 'lookup', effect: 'read-only', retries: 0, answer: { kind: 'canned', result: 'found' } },
    { name: 'idle', answer: { kind: 'canned', result: '' } },
  ],
  faults: [{ tool: 'lookup', kind: 'throw' }],
  script: [
    {
      message: '.',
      rules: [
        { when: { calls: { read_report: 0 } }, call: [{ tool: 'read_report' }] },
        ...[0, 1, 2].map((n) => ({ when: { calls: { lookup: n } }, call: [{ tool: 'lookup', args: { n } }] })),
        { say: 'Done.' },
      ],
    },
  ],
}

async function openRun({ api, server, workbench }, scenario, reason = 'answered') {
  const { id } = await (await api('runs', { scenario, message: 'Go.' })).json()
  await workbench.open(server, `/?run=${id}`)
  await workbench.stopped(reason)
}

test('an observation is lit wherever it was paid for, and opens in the Calculator', async ({
  page,
  api,
  server,
  workbench,
}) => {
  await openRun({ api, server, workbench }, FAT)
  const { total, bars, pane } = partsOf(page)
  await expect(bars).toHaveCount(5)
  await expect(total).toContainText(/≈ \$0\.14\d.*example price/)
  await expectAccessible(page)

  const node = workbench.step(/12,000 tok × 4 sends = 48,000/)
  await node.hover()
  await expect(bars.locator('[data-lit]')).toHaveCount(4)
  await expect(bars.first().locator('[data-lit]')).toHaveCount(0)
  await total.hover()
  await expect(bars.locator('[data-lit]')).toHaveCount(0)

  await bars
    .nth(2)
    .getByRole('img', { name: /Observations: 12,000 tokens/ })
    .hover()
  await expect(node).toHaveAttribute('data-lit')
  await page.mouse.down()
  await page.mouse.up()
  await expect(workbench.inspector).toContainText('12,000 tokens × 4 sends = 48,000')

  const findings = page.getByRole('list', { name: 'Findings' }).getByRole('button')
  await expect(findings).toHaveText([/^Fat observation/, /^Retry storm/])
  await findings.last().click()
  await expect(workbench.inspector).toContainText('Observe · iteration 4Error, as data')

  await workbench.tab('Timeline')
  await expect(page.getByRole('list', { name: 'Timeline' }).getByRole('button').nth(1)).toContainText('read_report')
  await expectAccessible(page)

  await workbench.tab('Observations')
  await workbench.tab('By tool')
  await expect(pane.getByRole('row', { name: /^idle never/ })).toBeVisible()
  await workbench.tab('By kind')
  await expect(pane.getByRole('row', { name: /^(1 tool never called|2 retries by the model)/ })).toHaveCount(2)
  await workbench.tab('Ranked')
  await expect(pane.getByRole('row').nth(1)).toContainText('12,000 × 448,000$0.144')
  await expectAccessible(page)
  await pane.getByRole('link', { name: 'Open read_report in the Calculator' }).click()
  await expect(page.getByRole('row', { name: /^Fat/ }).getByRole('cell')).toHaveText(['48,000', '$0.144', '2.4 s'])
})

test('what-if answers as its controls move, also with no price list', async ({ page, api, server, workbench }) => {
  await openRun({ api, server, workbench }, FAT)
  await workbench.tab('What if')
  const answer = page.getByRole('status', { name: 'Repriced' })
  await expect(answer).toContainText('no change')
  await expect(page.getByText('would have made the same decisions')).toBeVisible()
  const policy = page.getByRole('combobox', { name: 'Policy', exact: true })
  await policy.selectOption('head')
  await page.getByRole('textbox', { name: 'Cut to' }).fill('1996')
  await page.keyboard.press('Enter')
  await expect(answer).toContainText('saves $0.12 ')
  await page.getByRole('slider', { name: 'Cut to' }).press('End')
  await expect(answer).toContainText('no change')
  await policy.selectOption('mask')
  await page.getByRole('slider', { name: 'Mask after' }).press('Home')
  await expect(answer).toContainText('saves $0.108 ')
  await workbench.button('Reset').click()
  await page.getByRole('combobox', { name: 'Model' }).selectOption('anthropic:claude-opus-4-5')
  await expect(answer).toContainText('adds $')
  await expectAccessible(page)

  await page.route('**/api/prices', (route) => route.abort())
  await page.reload()
  await workbench.tab('What if')
  await page.getByRole('combobox', { name: 'Caching' }).selectOption('5m')
  await expect(answer).toContainText('saves $')
  await expect(page.getByRole('combobox', { name: 'Model' })).toHaveCount(0)
})

test('the bill grows with a live run, and a typed price is used and remembered', async ({
  page,
  workbench,
  mockProvider,
}) => {
  const held = gate()
  const mock = await mockProvider((_, index) =>
    index === 0
      ? { calls: [{ name: 'current_time', args: {} }], usage: { inputTokens: 1000, outputTokens: 50 } }
      : { text: 'Noon.', usage: { inputTokens: 1100, outputTokens: 50, cacheReadTokens: 1000 }, hold: held.closed },
  )
  const { total, bars } = partsOf(page)
  await workbench.useModel(mock.url, { model: 'gpt-4o' })
  const settings = await workbench.setup('Model settings')
  await expect(settings).toContainText(/\$2.50 in, \$10 out per million · list price of 20/)
  await settings.getByRole('button', { name: 'Use my own price' }).click()
  const dialog = page.getByRole('dialog', { name: 'Prices' })
  await expect(dialog.getByRole('textbox', { name: 'Input' })).toHaveValue('2.5')
  await dialog.getByRole('textbox', { name: 'Input' }).fill('10')
  await dialog.getByRole('textbox', { name: 'Cache read' }).fill('1')
  await dialog.getByRole('button', { name: 'Save price' }).click()
  await expect(dialog.getByRole('status')).toContainText('is saved')
  await expectAccessible(page)
  await page.keyboard.press('Escape')

  await workbench.useModel(mock.url, { model: 'mock-small' })
  await expect(settings).toContainText('no price', { ignoreCase: true })
  await workbench.useModel(mock.url, { model: 'gpt-4o' })
  await expect(settings).toContainText('$10 in, $10 out per million · your price')

  await workbench.send('What time is it?')
  await expect(total).toContainText('1,000 in · 50 out · $0.0105')
  held.open()
  await expect(total).toHaveText('2,100 in · 100 out · $0.013$10 in, $10 out per million · your price')
  await expect(bars.last().getByRole('img')).toHaveAccessibleName(/Catalog: \d+ tokens, \d+ cached/)
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText('Cached')
})

test('a long run shows the whole and draws only the bars in view', async ({ page, api, server, workbench }) => {
  const script = [{ message: '.', rules: [{ call: [{ tool: 'current_time' }] }] }]
  await openRun(
    { api, server, workbench },
    { builtins: ['current_time'], script, caps: { iterations: 199, costUsd: 'none' } },
    'iteration-cap',
  )
  const { bars } = partsOf(page)
  await workbench.tab('Bill')
  await expect(page.getByRole('img', { name: 'The size of 200 model calls' })).toBeVisible()
  await page.getByRole('slider', { name: 'Go to call' }).fill('120')
  await expect(bars.getByRole('button', { name: /^Call 120 / })).toBeInViewport()
  expect(await bars.count()).toBeLessThan(30)
})
