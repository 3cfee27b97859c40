import { afterEach, expect, test, vi } from 'vitest'
import { Scenario } from '../scenario/scenario'
import { Access } from './access-schema'
import { redactorFor, requestContext } from './engine'

afterEach(() => void vi.unstubAllEnvs())

const MARK = '[removed: configured key]'

test('one redactor removes the secrets of the person, the environment, the way in and the servers', () => {
  vi.stubEnv('OPENAI_API_KEY', 'from-the-environment')
  const tokens = []
  const access = Access.parse({ keys: { address: ' from-the-browser ' }, secrets: { NAME: 'for-a-server' } })
  const { redactor } = requestContext({ pool: { secretValues: () => tokens } }, access, () => ['from-the-edge'])
  tokens.push('signed-in-later')
  const secrets = ['from-the-environment', 'from-the-browser', 'for-a-server', 'from-the-edge', 'signed-in-later']
  expect(redactor.redact(secrets, { shapes: false }).value).toEqual(secrets.map(() => MARK))
})

test('a variable is a secret once a scenario names it', () => {
  vi.stubEnv('SHOP_TOKEN', 'named-by-a-scenario')
  const context = requestContext({ pool: { secretValues: () => [] } })
  const scenario = Scenario.parse({ servers: { shop: { command: 'shop', env: { TOKEN: '${SHOP_TOKEN}' } } } })
  expect(context.redactor.redact('named-by-a-scenario').removed).toEqual([])
  expect(redactorFor(context, [scenario]).redact('named-by-a-scenario').value).toBe(MARK)
})
