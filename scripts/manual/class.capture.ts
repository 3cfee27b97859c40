import { expect, test, Workbench } from '../../e2e/support/fixtures'
import { goTo } from '../../e2e/support/tabs'
import { join, startTeam } from '../../e2e/support/team'

const NAMES = ['Amara', 'Bence', 'Chloe', 'Dev', 'Elif', 'Femi', 'Greta', 'Hugo']

test('class', async ({ page, mockProvider }) => {
  const mock = await mockProvider(() => ({ text: 'A sample answer.', usage: { inputTokens: 2400, outputTokens: 310 } }))
  const team = await startTeam()
  const project = await team.addProject('Sample class')
  const tokenOf = async (name: string, role: string) =>
    (await team.command('token', '--name', name, '--role', role, '--project', 'Sample class')).token
  const model = { provider: 'compatible', id: 'mock-large', baseUrl: mock.url }
  const models = [{ ...model, keyVariable: 'CLASS_KEY', price: { input: 3, output: 15 } }]
  await team.ask('PUT /api/grants', { grants: { models }, version: 0 }, await tokenOf('Operator', 'admin'))
  const course = await team.ask('GET /api/lessons')
  for (const [place, name] of NAMES.entries()) {
    const token = await tokenOf(name, 'learner')
    const reached = 2 + ((place * 5) % 7)
    const lessons = course.lessons.slice(0, reached).map(({ id, lesson: { closing } }, number) => {
      const answer = (place + number) % 6 === 4 ? closing.answer % closing.options.length : closing.answer - 1
      return [id, { ran: true, closing: number < reached - 1 ? closing.options[answer] : undefined }]
    })
    const body = { lessons: Object.fromEntries(lessons), review: {} }
    await team.ask('PUT /api/documents/progress/course', { body, version: 0 }, token)
    for (let turn = 0; turn < reached; turn++)
      await team.ask('POST /api/runs', { scenario: { model }, message: 'A sample question.' }, token)
  }
  await page.setViewportSize({ width: 1280, height: 450 })
  await join(new Workbench(page), await team.invite(project, 'admin'), 'Teacher')
  await goTo(page, 'Class')
  await expect(page.getByRole('row', { name: /^Hugo/ })).toContainText('$0.0')
  await page.mouse.move(0, 0)
  await page.screenshot({ path: 'docs/images/class.png' })
  await team.stop()
})
