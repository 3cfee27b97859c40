import { listen } from '../lib/net/listen'
import { startProvider } from '../lib/http/team/provider.test-support'
import { expect, expectAccessible, test, Workbench } from './support/fixtures'
import { goTo } from './support/tabs'
import { computer, join, LENT_KEY, startTeam } from './support/team'

let team: Awaited<ReturnType<typeof startTeam>>
let provider: Awaited<ReturnType<typeof startProvider>>

test.beforeAll(async () => {
  // The provider must know the server's address before the server is told the provider's.
  const { server, origin } = await listen('127.0.0.1', 0)
  provider = await startProvider(origin, { grace: { name: 'Grace', email: 'grace@example.com', email_verified: true } })
  await new Promise((resolve) => server.close(resolve))
  team = await startTeam({ port: Number(new URL(origin).port), env: provider.env })
})
test.afterEach(({ browser }) => Promise.all(browser.contexts().map((context) => context.close())))
test.afterAll(async () => {
  await team.stop()
  provider.close()
})

const heading = ({ page }: Workbench, name: string) => expect(page.getByRole('heading', { name })).toBeVisible()
const issuedLink = ({ page }: Workbench) => page.getByRole('region', { name: 'The link' }).locator('code').innerText()
const idOf = async (name: string) => (await team.ask('GET /api/people')).people.find((each) => each.name === name).id
const stored = ({ page }: Workbench) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))

test('a teacher invites a class, a learner asks on the lent key, and the teacher sees it', async ({
  browser,
  mockProvider,
}) => {
  const mock = await mockProvider(() => ({ text: 'Air scatters blue light most.' }))
  const [teacher, learner] = [await computer(browser), await computer(browser)]
  const { page } = teacher
  await join(teacher, await team.invite(await team.addProject('Physics'), 'admin'), 'Ms Noether')
  await goTo(page, 'Admin')
  await teacher.button('Make a link').click()
  const link = await issuedLink(teacher)
  // The second click of a slow double click.
  await expect(teacher.button('Make a link')).toBeEnabled()
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await expect(page.getByText('works only on this computer')).toBeVisible()
  await expectAccessible(page)
  // On a tablet, nothing covers the last page's link.
  await page.setViewportSize({ width: 820, height: 900 })
  await goTo(page, 'Admin')
  await page.setViewportSize({ width: 1440, height: 900 })
  await expect(teacher.button('Revoke')).toHaveCount(1)
  await teacher.tab('Grants')
  await teacher.button('Add a model').click()
  await page.getByLabel('Provider').selectOption({ label: 'OpenAI-compatible server' })
  await page.getByRole('textbox', { name: 'Address' }).fill(mock.url)
  await page.getByRole('textbox', { name: 'Model' }).fill('mock-large')
  await page.getByLabel('Lend a key').check()
  await page.getByLabel('variable that holds it').fill('CLASS_KEY')
  await page.getByLabel('tokens in').fill('10')
  await page.getByLabel('tokens out').fill('50')
  await teacher.button('Save').click()
  await expect(page.getByRole('region', { name: 'Models' })).toContainText('mock-large key lent')

  await join(learner, link, 'Ada')
  await expect(learner.page.getByRole('navigation', { name: 'Pages' })).not.toContainText(/Admin|Class/)
  await expect(learner.button('Import a trace')).toBeHidden()
  await learner.button('Start lesson one').click()
  await learner.button(/^Three times/).click()
  await learner.button('Run').click()
  await learner.button('Between emit and execute').click()
  await goTo(learner.page, 'Playground')
  await learner.button(/^Model:/).click()
  await learner.page.getByRole('radio', { name: /mock-large/ }).check()
  await expect(learner.page.getByLabel('Key', { exact: true })).toBeHidden()
  await learner.button('Use this model').click()
  await learner.send('Why is the sky blue?')
  await expect(learner.chat).toContainText('Air scatters blue light most.')
  await learner.stopped('answered')
  expect(mock.requests[0].headers.authorization).toBe(`Bearer ${LENT_KEY}`)
  await learner.button(/^Model:/).click()
  // 100 tokens in at $10 a million, and 20 out at $50.
  await expect(learner.page.getByRole('region', { name: 'Budget' })).toContainText('$0.998')
  await learner.button('Close').click()
  await goTo(learner.page, 'Runs')
  await expect(learner.page.getByRole('region', { name: 'List' })).toContainText('2 runs')

  await goTo(page, 'Class')
  await expect(page.getByRole('row', { name: /^Ada/ })).toContainText(/1 of \d+.*\$0\.002.*\$0\.002/)
  await expectAccessible(page)
  await page.getByRole('link', { name: '2 runs of Ada' }).click()
  await expect(page.getByRole('row', { name: /Why is the sky blue/ })).toContainText('Ada')
  await page.getByLabel('Group by').selectOption({ label: 'By person' })
  await expect(page.getByRole('table', { name: 'Cost by person' })).toContainText(/Ada.*\$0\.002/)
  expect([...teacher.faults, ...learner.faults]).toEqual([])
})

test('a shared run and report open signed out, until they are revoked', async ({ browser }) => {
  const [member, guest] = [await computer(browser), await computer(browser)]
  async function share(check: () => Promise<void>) {
    await member.button('Share').click()
    await member.button('Make a link').click()
    await guest.page.goto(await issuedLink(member))
    await check()
    await member.button('Revoke').click()
    await member.page
      .getByRole('dialog', { name: /^Revoke/ })
      .getByRole('button', { name: 'Revoke' })
      .click()
    await expect(member.page.getByText('no link to it yet')).toBeVisible()
    await member.button('Close').click()
    await guest.page.reload()
    await heading(guest, 'This link cannot be opened')
  }
  await join(member, await team.invite('default', 'member'), 'Mina')
  await member.send()
  await member.stopped('answered')
  await share(() => expect(guest.chat).toContainText('one quarter is 460'))
  await goTo(member.page, 'Experiments')
  await member.button('Run the ready experiment').click()
  await expect(member.page.getByRole('status', { name: 'Status' })).toHaveText('Finished')
  await share(() => expect(guest.page.frameLocator('iframe').getByRole('table').first()).toBeVisible())
  await member.button('Edit a copy').click()
  await member.page
    .getByRole('main')
    .getByRole('button', { name: /^Model:/ })
    .click()
  await expect(member.page.getByRole('radio', { name: /^Scripted model/ })).toBeChecked()
  expect([...member.faults, ...guest.faults]).toEqual([])
})

test('a link to a run leads through the provider to its project, and an ended session loses no work', async ({
  browser,
}) => {
  const [first, second] = [await team.addProject('Shop'), await team.addProject('Support')]
  const grace = await computer(browser)
  const { page } = grace
  await page.goto(`${team.url}/runs?project=${second}`)
  await grace.button(/^Sign in with/).click()
  await page.getByLabel('Account').fill('grace')
  await grace.button('Sign in').click()
  await heading(grace, 'You are in no project yet')
  const id = await idOf('Grace')
  for (const project of [first, second]) await team.ask(`PUT /api/projects/${project}/people/${id}`, { role: 'member' })
  await heading(grace, 'No runs yet')
  await goTo(page, 'Playground')
  await grace.send()
  await grace.stopped('answered')

  const other = new Workbench(await page.context().newPage())
  await other.page.goto(`${team.url}/runs?project=${first}`)
  await heading(other, 'No runs yet')
  await other.page.goto(page.url())
  await expect(other.chat).toContainText('one quarter is 460')
  await other.button('Account: Grace, in Support').click()
  await other.page.getByRole('link', { name: 'Shop' }).click()
  await expect(other.button('Account: Grace, in Shop')).toBeVisible()
  await other.page.close()

  await page.getByRole('textbox', { name: 'Message' }).fill('Now split it between 5 of us.')
  await team.ask(`DELETE /api/people/${id}/sessions`)
  const opened = page.context().waitForEvent('page')
  await grace.button('Sign in in a new tab').click()
  await (await opened).getByRole('button', { name: /^Sign in with/ }).click()
  await expect(page.getByRole('region', { name: 'Signed out' })).toBeHidden()
  await grace.button('Run').click()
  await expect(grace.chat).toContainText('each of 5 shares is 368')
  expect(grace.faults).toEqual([])
})

test('a class computer keeps nothing of one learner for the next', async ({ browser }) => {
  const desk = await computer(browser)
  const { page } = desk
  const link = await team.invite('default', 'learner', 2)
  async function leaveTraces() {
    await desk.button('Keys').click()
    await page.getByLabel('Remember keys').check()
    await page.getByLabel('Secret name').fill('MINE')
    await page.getByLabel('Secret value').fill('planted-secret')
    await desk.button('Add').click()
    await desk.button('Close').click()
    await goTo(page, 'Playground')
    await page.route('**/api/documents/*/*', (route) => route.abort())
    await desk.tab('Setup')
    await page.getByLabel('System prompt').fill('planted-edit')
    await page.reload()
    await expect(page.getByRole('alert', { name: 'Changes not stored' })).toBeVisible()
    expect(await stored(desk)).toMatch(/planted-secret.*planted-edit|planted-edit.*planted-secret/)
  }
  await join(desk, link, 'Ben')
  await leaveTraces()
  const forgotten = new Workbench(await page.context().newPage())
  await forgotten.page.goto(team.url)
  await forgotten.button(/^Model:/).waitFor()
  await desk.button(/^Account/).click()
  await desk.button('Sign out').click()
  for (const tab of [desk, forgotten]) await heading(tab, 'Sign in')
  expect(await stored(desk)).not.toContain('planted')
  await forgotten.page.close()

  await join(desk, link, 'Cleo')
  await leaveTraces()
  await page.goto((await team.ask(`POST /api/people/${await idOf('Ben')}/link`)).link)
  await desk.button('Sign in').click()
  await expect(desk.button(/^Account: Ben/)).toBeVisible()
  expect(await stored(desk)).not.toContain('planted')
  await page.context().clearCookies()
  await page.goto(link)
  await heading(desk, 'This link cannot be used')
})
