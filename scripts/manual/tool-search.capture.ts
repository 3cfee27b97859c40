import { expect, test } from '../../e2e/support/fixtures'

const NOUNS = ['issue', 'pull request', 'release', 'branch', 'label', 'milestone', 'workflow', 'comment', 'team', 'tag']
const text = (description: string) => ({ type: 'string', description })
const tools = NOUNS.flatMap((noun) =>
  ['get', 'list', 'create', 'update', 'delete', 'search'].map((verb) => ({
    name: `${verb}_${noun.replace(' ', '_')}`,
    description: `A sample tool to ${verb} a repository's ${noun}. It returns the result as JSON.`,
    parameters: { type: 'object', properties: { repo: text('As owner/name'), id: text(`The id of the ${noun}`) } },
    effect: 'read-only',
    answer: { kind: 'canned', result: { tag: 'v2.4.0' } },
  })),
)
const rules = [
  { when: { calls: { search_tools: 0 } }, call: [{ tool: 'search_tools', args: { query: 'get latest release' } }] },
  { when: { calls: { get_release: 0 } }, call: [{ tool: 'get_release', args: { repo: 'acme/web' } }] },
  { say: 'The newest release is v2.4.0.' },
]

test('tool-search', async ({ api, page, server, workbench }) => {
  await page.setViewportSize({ width: 1280, height: 800 })
  const scenario = { name: 'Sample catalog', defer: true, tools, script: [{ message: '', rules }] }
  const { id } = await (await api('runs', { scenario, message: 'What is the newest release of acme/web?' })).json()
  await workbench.open(server, `/?run=${id}`)
  await workbench.step(/Loaded 5 tools/).click()
  await expect(workbench.inspector).toContainText('Next call')
  await page.mouse.move(0, 0)
  await page.screenshot({ path: 'docs/images/tool-search.png', animations: 'disabled' })
})
