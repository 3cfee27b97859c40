import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { temporaryFolder } from '../engine/runs/runs.test-support'
import { refuseHiddenUpstreams } from './env-files'

const GATEWAY = 'OPENAI_BASE_URL=http://localhost:4000/v1?key=hidden'

/** What becomes of a request to each of OpenAI and Anthropic, from a folder below that of the file. */
async function outcomes(text, env = {}) {
  const folder = temporaryFolder()
  writeFileSync(join(folder, '.env'), text)
  mkdirSync(join(folder, 'agent/.env'), { recursive: true })
  const refuse = (await refuseHiddenUpstreams(env, join(folder, 'agent'))) ?? ((send) => send)
  const send = refuse(async () => ({ body: ['sent'] }))
  const urls = ['https://api.openai.com/v1/responses', 'https://api.anthropic.com/v1/messages']
  return Promise.all(urls.map(async (url) => String((await send({ url: new URL(url) })).body)))
}

test.each([GATEWAY, `\ufeff${GATEWAY}\r\n`, `# Ours\n\nA=1\nexport ${GATEWAY.replace('=', '="')}"\n`])(
  'a key that is meant for the address in a .env file does not go to the vendor: %j',
  async (text) => {
    const [openai, anthropic] = await outcomes(text)
    expect([openai, anthropic]).toEqual([expect.stringContaining('.env sets OPENAI_BASE_URL'), 'sent'])
    expect(openai).not.toContain('hidden')
  },
)

test.each([
  [GATEWAY, { OPENAI_BASE_URL: 'https://api.openai.com/v1' }],
  ['OPENAI_BASE_URL=https://api.openai.com/v1/', {}],
  [`# ${GATEWAY}\nOPENAI_BASE_URL=\n`, {}],
])('%j stops nothing, with %j', async (text, env) => expect(await outcomes(text, env)).toEqual(['sent', 'sent']))
