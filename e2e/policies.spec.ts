import { expect, expectAccessible, test } from './support/fixtures'

const orders = Array.from({ length: 200 }, (_, index) => ({
  id: `ORD-${5000 + index}`,
  total: 7000 + index,
  customer: { name: `Customer ${index}`, note: 'Prefers the blue wrapping paper, and delivery after six.' },
}))

/** The scripted model answers only from what it is shown, and searches when it is offered a window. */
const SCENARIO = {
  name: 'Orders',
  tools: [{ name: 'list_orders', effect: 'read-only', answer: { kind: 'canned', result: { count: 200, orders } } }],
  script: [
    {
      message: '.',
      rules: [
        { when: { calls: { list_orders: 0 } }, call: [{ tool: 'list_orders' }] },
        { when: { knows: 'ORD-5180","total":(?<total>\\d+)' }, say: 'The total is {{total}}.' },
        {
          when: { calls: { read_result: 0 }, saw: { list_orders: '"result":"(?<handle>r\\d+)"' } },
          call: [{ tool: 'read_result', args: { result: '{{handle}}', search: 'ORD-5180' } }],
        },
        { say: 'I cannot see it.' },
      ],
    },
  ],
}
const MESSAGE = 'What is the total of ORD-5180?'

async function openRun({ api, server, workbench }) {
  const { id } = await (await api('runs', { scenario: SCENARIO, message: MESSAGE })).json()
  await workbench.open(server, `/?run=${id}`)
  await workbench.stopped('answered')
}

async function runAnew(workbench) {
  await workbench.tab('Chat')
  await workbench.button('New run').click()
  await workbench.send(MESSAGE)
  await workbench.stopped('answered')
}

test('a head loses the answer, and a window for that tool finds it', async ({ api, server, workbench }) => {
  await openRun({ api, server, workbench })
  let fold = await workbench.setup('Observations')
  await fold.getByLabel('Most tokens in an observation').fill('300')
  await runAnew(workbench)
  await expect(workbench.chat).toContainText('I cannot see it.')

  fold = await workbench.setup('Observations')
  await fold.getByLabel('Give a tool its own policy').selectOption('list_orders')
  await fold.getByLabel('Tokens in a page').fill('400')
  await workbench.page.keyboard.press('Enter')
  await expectAccessible(workbench.page)
  await runAnew(workbench)
  await expect(workbench.chat).toContainText('The total is 7180.')
  await workbench
    .step(/× \d sends?/)
    .first()
    .click()
  await expect(workbench.inspector).toContainText(/What the model was shown.*\[Page 1 of \d+.*What the tool returned/s)
  await expectAccessible(workbench.page)
})

test('fields are ticked in a real result, and the model is shown only those', async ({
  page,
  api,
  server,
  workbench,
}) => {
  await openRun({ api, server, workbench })
  const fold = await workbench.setup('Observations')
  await fold.getByLabel('For all tools').selectOption('pick')
  await workbench.button('Choose fields').click()
  const dialog = page.getByRole('dialog', { name: 'Choose fields of list_orders' })
  await dialog.getByLabel('JMESPath expression').fill('orders[')
  await expect(dialog.getByRole('alert')).toContainText('not a JMESPath expression')
  await expect(workbench.button('Use these fields')).toBeDisabled()
  await dialog.getByRole('checkbox', { name: 'orders', exact: true }).check()
  await dialog.getByRole('checkbox', { name: 'orders.customer', exact: true }).press('Space')
  await expect(dialog).toContainText('{"orders":[{"id":"ORD-5000","total":7000},')
  await expectAccessible(page)
  await workbench.button('Use these fields').click()
  await expect(fold.getByLabel('JMESPath expression')).toHaveValue('{orders: orders[*].{id: id, total: total}}')

  await runAnew(workbench)
  await expect(workbench.chat).toContainText('The total is 7180.')
  await workbench
    .step(/× \d sends?/)
    .first()
    .click()
  await expect(workbench.inspector).toContainText('Only chosen fields of the result are shown.')
})

test('what-if warns of removed text, in one run and across runs', async ({ page, api, server, workbench }) => {
  await openRun({ api, server, workbench })
  await workbench.tab('What if')
  const policy = page.getByRole('combobox', { name: 'Policy', exact: true })
  const warning = page.getByRole('note', { name: 'Removed text' })
  const answer = page.getByRole('status', { name: 'Repriced' })
  await policy.selectOption('head')
  await expect(warning).toContainText('The answer used “7180” from list_orders')
  await expectAccessible(page)

  await policy.selectOption('pick')
  await page.getByLabel('JMESPath expression').fill('orders[*].total')
  await expect(warning).toContainText('The message asks about “ORD-5180”')
  await page.getByLabel('JMESPath expression').fill('orders[*].{id: id, total: total}')
  await expect(answer).toContainText('saves')
  await expect(answer).toHaveAttribute('aria-busy', 'false')
  await expect(warning).toHaveCount(0)

  await policy.selectOption('full')
  await expect(answer).not.toContainText('saves')
  await policy.selectOption('compact')
  await expect(answer).toContainText('saves')
  await expect(warning).toHaveCount(0)

  await workbench.open(server, '/runs')
  await workbench.tab('What if')
  await policy.selectOption('window')
  await expect(warning).toContainText('1 of 1 run used text that is past the first page')
  await warning.getByRole('link').click()
  await expect(workbench.inspector).toContainText('The total is 7180.')
})
