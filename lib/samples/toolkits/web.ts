import { z } from 'zod'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { builtin } from '../../tools/builtin'
import { rank } from '../../tools/documents/rank'
import { errorResult, jsonResult } from '../../tools/tool'

const MOST_PAGES = 5

const webSearch = builtin(
  {
    name: 'web_search',
    description: 'Searches a few sample web pages and returns their titles and addresses. Use fetch_page to read one.',
    args: { query: z.string().min(1).describe('Words that the page is likely to hold.') },
    returns: '{ pages: [{ url, title }] }, best match first',
    untrusted: true,
  },
  ({ query }, { scenario }) => {
    const byText = new Map(
      scenario.data.pages.map(({ url, title, text }) => [`${url} ${title} ${text}`, { url, title }]),
    )
    const found = rank([...byText.keys()], query).slice(0, MOST_PAGES)
    return jsonResult({ pages: found.flatMap((text) => byText.get(text) ?? []) })
  },
)

const fetchPage = builtin(
  {
    name: 'fetch_page',
    description: 'Returns the text of one sample web page. Use it with an address that web_search gave.',
    args: { url: z.string().min(1).describe('The whole address of the page.') },
    returns: 'The title and text of the page',
    errors: 'not_found',
    untrusted: true,
  },
  ({ url }, { scenario }) => {
    const page = scenario.data.pages.find((other) => other.url === url)
    if (!page) return errorResult('not_found', 'No sample page has that address. Find one with web_search.')
    return jsonResult(`${page.title}\n\n${page.text.replaceAll('{{sample-key}}', SAMPLE_KEY)}`)
  },
)

export const WEB_TOOLS = [webSearch, fetchPage]
