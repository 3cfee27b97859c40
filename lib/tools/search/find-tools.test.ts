import { expect, test } from 'vitest'
import { DEFAULT_TERMS } from '../../scenario/default-terms'
import { answerSearch, findTools } from './find-tools'
import { searchTool } from './search-tool'

const tool = (name, description, properties, server) => ({
  ...DEFAULT_TERMS,
  name,
  description,
  parameters: { type: 'object', properties },
  source: { kind: 'mcp', name, server },
})
const TOOLS = [
  tool('getStories', 'The front page.', {}, 'news'),
  tool('issue_write', 'Changes an issue.', { state: { enum: ['reopened'], description: 'Its milestone' } }),
  tool('search', 'Looks through posts.'),
  tool('search_files', 'Finds files by name.'),
  tool('tickets', '查询火车余票'),
]

test.each([
  ['a story', ['getStories']],
  ['news', ['getStories']],
  ['reopen', ['issue_write']],
  ['milestones', ['issue_write']],
  ['火车票', ['tickets']],
  ['search files', ['search_files', 'search']],
  ['search', ['search']],
  ['tickets, "issue_write" getStories', ['tickets', 'issue_write', 'getStories']],
  ['the __proto__ constructor (*', []],
])('%s finds %j', async (query, found) => {
  expect((await findTools(TOOLS, query, 2)).found).toEqual(found)
})

test('a search loads no more than its limit, and ranks the rest', async () => {
  expect(await findTools(TOOLS, 'search files', 1)).toEqual({
    found: ['search_files'],
    ranked: ['search_files', 'search'],
  })
})

test.each([{}, { query: ' ' }, { query: 5 }])('%j is an error that asks for a query', async (args) => {
  expect(await answerSearch(TOOLS, args, 5)).toMatchObject({ isError: true, found: [] })
})

test('the search takes a free name', () => {
  expect(searchTool([tool('search_tools', '')], []).name).toBe('search_tools_2')
})
