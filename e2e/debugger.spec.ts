import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, expectAccessible, gate, test } from './support/fixtures'
import { runCli, temporaryFolder } from './support/server'

test('a turn is stepped through, forked and compared by keyboard', async ({ page, workbench }) => {
  const { graph, chat, inspector } = workbench
  await page.getByRole('textbox', { name: 'Message', exact: true }).focus()
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  for (let step = 1; step < 6; step++) {
    await expect(graph).toContainText(`Step ${step} of ${step}`)
    await expect(workbench.button('Step')).toBeEnabled()
    await page.keyboard.press('Enter')
  }
  await expect(inspector).toContainText('What the model was shown')
  await page.reload()
  await expect(chat).toContainText('Paused.')
  await workbench.button('Continue').press('Enter')
  await workbench.stopped('answered')

  await workbench.step(/Stopped: answered/).focus()
  for (let step = 13; step > 6; step--) await page.keyboard.press('ArrowLeft')
  await workbench.button('Fork from here').press('Enter')
  await expect(page.getByLabel('What to change')).toBeFocused()
  await expectAccessible(page)
  for (const key of ['Tab', 'ControlOrMeta+a']) await page.keyboard.press(key)
  await page.keyboard.type('{"memories":["The cabin was 900."]}')
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  await expect(chat).toContainText('one quarter is 225')
  await expect(graph).toContainText('A fork with its observation changed.')

  await page.getByRole('link', { name: 'Show the diff' }).press('Enter')
  await expect(page.getByText('They part at step 6')).toBeVisible()
  await expect(page.getByRole('listitem').filter({ hasText: 'First divergence' })).toContainText(
    '+ {"memories":["The cabin was 900."]}',
  )
  await expect(page.getByRole('row', { name: /Model calls/ })).toContainText('the same')
  await expectAccessible(page)
  await page
    .getByRole('link', { name: /^Answers/ })
    .first()
    .press('Enter')
  await expect(chat).toContainText('one quarter is 460')
})

test('scrubbing shows the chat, meters and bill as they stood', async ({ page, workbench }) => {
  await workbench.send()
  await workbench.stopped('answered')
  const slider = page.getByRole('slider', { name: 'Rewind to a step' })
  const totals = page.getByRole('region', { name: 'Totals' })
  await expect(totals).toContainText('Call 3')
  await slider.fill('6')
  await expect(workbench.chat).toContainText('No answer yet at this step.')
  await expect(workbench.graph).toContainText('2 / 8 iterations')
  await expect(totals).not.toContainText('Call 3')
  await expectAccessible(page)
  await slider.press('End')
  await expect(workbench.chat).toContainText('460')
})

test('a turn breaks before a tool, and a live one can be paused', async ({ page, workbench, mockProvider }) => {
  await workbench.button('Breakpoints').click()
  await page.getByRole('switch', { name: 'calculate' }).check()
  await page.keyboard.press('Escape')
  await workbench.send()
  await expect(workbench.inspector).toContainText('calculate runs with the arguments')
  await workbench.button('Continue').click()
  await workbench.stopped('answered')

  const reply = gate()
  await workbench.useModel((await mockProvider(() => ({ text: 'Wait for it ', hold: reply.closed }))).url)
  await workbench.send('Hi')
  await expect(workbench.chat).toContainText('Wait for')
  await workbench.button('Pause').click()
  await expect(workbench.button('Step')).toBeVisible()
  reply.open()
  await expect(workbench.chat).toContainText('Paused.')
})

test('a person plays the model and does not get past the guards', async ({ page, workbench }) => {
  await workbench.button(/^Model:/).click()
  await page.getByRole('combobox', { name: 'Provider' }).selectOption('You, as the model')
  await workbench.button('Use this model').click()
  await workbench.send()
  await workbench.button('Write the reply').click()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^get_profile/ })
    .click()
  await page.getByLabel('Arguments').fill('{"user": "u_2002"}')
  await expectAccessible(page)
  await workbench.button('Ask for it').click()
  await expect(workbench.step(/identity replaced/)).toBeVisible()

  await workbench.button('Write the reply').click()
  await expect(page.getByRole('dialog')).toContainText('Maya Lindqvist')
  await page.getByLabel('Text', { exact: true }).fill('Ben is at ben@example.com.')
  await workbench.button('Answer').click()
  await workbench.stopped('output-blocked')
})

test('a run replays, and its offline page steps through with no server', async ({ page, server, workbench }) => {
  await workbench.send()
  await workbench.stopped('answered')
  await (await workbench.setup('Caps')).getByLabel('Iterations').fill('1')
  await workbench.button('Export, replay or diff').click()
  await workbench.button('Replay').click()
  await expect(page.getByText('All 13 steps came out as recorded')).toBeVisible()
  await workbench.button('Replay under my set-up').click()
  await expect(page.getByRole('dialog')).toContainText('The first difference is at turn 1, iteration 2, decide')
  await expectAccessible(page)

  const [download] = await Promise.all([page.waitForEvent('download'), workbench.button('Offline page').click()])
  const file = join(temporaryFolder(), 'run.html')
  await download.saveAs(file)
  await page.goto(pathToFileURL(file).href)
  await server.stop()
  const asked: string[] = []
  page.on('request', (request) => request.url().startsWith('http') && asked.push(request.url()))
  await expect(workbench.chat).toContainText('one quarter is 460')
  await page.keyboard.press('ArrowRight')
  await expect(workbench.inspector).toContainText('+ user: "u_1001"')
  for (const tab of ['Context', 'Raw', 'Observations', 'Timeline', 'What if', 'Audit']) await workbench.tab(tab)
  await expectAccessible(page)
  expect(asked).toEqual([])
})

test('a run file is a regression test on the command line', async () => {
  const [home, folder] = [temporaryFolder(), temporaryFolder()]
  const [file, scenario] = [join(folder, 'run.json'), join(folder, 'scenario.json')]
  const { id } = JSON.parse((await runCli(['run', 'trip-cost', '--json'], { home })).stdout)
  await runCli(['export', id, '--out', file], { home })
  expect(await runCli(['replay', file, '--scenario', 'trip-cost'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('all 13 steps'),
  })

  const text = readFileSync(file, 'utf8')
  writeFileSync(scenario, JSON.stringify({ ...JSON.parse(text).events[0].setup.scenario, user: 'u_2002' }))
  expect(await runCli(['replay', file, '--scenario', scenario])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('guard of search_memory'),
  })
  writeFileSync(file, text.replace(':460}', ':461}'))
  expect(await runCli(['replay', file])).toMatchObject({ status: 1, stdout: expect.stringContaining('A wrong hash') })
  expect((await runCli(['export', id, '--format', 'html'], { home })).stdout).toContain('<script id="run"')
})
