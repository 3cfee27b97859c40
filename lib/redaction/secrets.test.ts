import fc from 'fast-check'
import { expect, test } from 'vitest'
import { removeSecrets, SAMPLE_KEY } from './secrets'
import { block, FAKE_SECRETS, noise } from './secrets.test-support'

const shapes = { keys: [], shapes: true }

test.each(FAKE_SECRETS)('removes a $kind after "$before"', ({ kind, before, secret, after }) => {
  expect(removeSecrets(`Use ${before}${secret}${after} now`, shapes)).toEqual({
    value: `Use ${before}[removed: ${kind}]${after} now`,
    removed: [kind],
  })
})

test('JSON text stays valid, a key after an escape is found, and a second pass changes nothing', () => {
  const edge = fc.constantFrom('\n', '\t', '"', ' ', '\u0001', '\u001b[31m', '\\ ')
  fc.assert(
    fc.property(fc.constantFrom(...FAKE_SECRETS), edge, edge, ({ kind, before, secret, after }, left, right) => {
      const text = JSON.stringify({ text: `a${left}${before}${secret}${after}${right === '\u001b[31m' ? '' : right}` })
      const { value } = removeSecrets(text, shapes)
      expect(JSON.parse(value).text).toContain(`${left}${before}[removed: ${kind}]${after}`)
      expect(removeSecrets(value, shapes).removed).toEqual([])
    }),
    { seed: 1, numRuns: 500 },
  )
})

test.each([
  'task-management-system-for-large-teams and sk-toggleable__label-arrow-wide',
  'commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000',
  'Authorization: Bearer ${GITHUB_TOKEN} and postgres://app:${DB_PASSWORD}@db/app',
  'apiKey: process.env.OPENAI_API_KEY, secret = getSecretFromEnvironment(), token = base64UrlEncodedString',
  'OPENAI_API_KEY=sk-proj-your-key-goes-right-here',
  'https://user:password@example.com and http://localhost:3000/a@b',
  `{"nextPageToken":"${noise(32)}"}`,
  `{"cache_key":"${noise(32)}"} and RECAPTCHA_SITE_KEY=${noise(32)}`,
  'POSTGRES_PASSWORD=postgres DB_PASSWORD=$DB_PASSWORD2 PASSWORD=${PASSWORD_2} MIN_PASS=10000000',
  '{"password": "string", "old_password": "${OLD_1}", "password_policy": "sha256-salted", "passwd": "********"}',
  'https://example.com/search?key=most-recently-updated-first&sig=1 at 20270102:AA',
  'xai-explainabilitytoolkitforneuralnetworks and --token your-personal-access-token',
  `if (pem.startsWith('${block('BEGIN')}')) return parsePrivateKeyFromPem(pem)`,
  'password: process.env.NEO4J_PASSWORD, api_key = settings.E2B_API_KEY, api_key: os.environ/E2B_API_KEY',
  'const apiKey = process.env.SHOP_API_KEY_V2; DB_PASSWORD=process.env.NEO4J_PASSWORD',
  'secret = base64.b64decode(raw_secret) and const accessToken = oauth2Client.credentials.access_token',
  'private_key = Ed25519PrivateKey.generate() and connect(aws_secret_access_key=s3_aws_secret_access_key, x=1)',
  ...['pagingToken', 'nextForwardToken', 'StartingToken', 'prev_token', 'ClientRequestToken', 'resumptionToken'].map(
    (name) => `{"${name}": "${noise(32)}"}`,
  ),
  `https://graph.example.com/users?$skiptoken=${noise(32)}&$deltatoken=${noise(32)}`,
  `{"next_cursor":"eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}"}`,
  `{"apiKey":"pk_live_${noise(24)}","accessToken":"pk.eyJ${noise(40)}.${noise(22)}"}`,
  '{"token":"0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48","ClientToken":"5236cffc-ee13-4a32-bb5b-388d9da09d96"}',
  'S3_KEY=uploads/2026/10/a1b2c3.png and publicKeyToken="1fc8b3b9a1e18e3b"',
])('leaves alone: %s', (text) => {
  expect(removeSecrets(text, shapes).removed).toEqual([])
})

test.each([
  `RESTART_TOKEN=${noise(32)}`,
  `{"exchangeToken":"${noise(32)}"}`,
  `{"cursor":"${SAMPLE_KEY}"}`,
  `{"client_token":"5236cffc-ee13-4a32-bb5b-388d9da09d96"}`,
  `secret = config.${noise(32)}`,
  `token: hvs.${noise(24)},`,
  'private_key: 0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48',
  'postgres://app:config.db.pass2026@db/app',
  'Config(token=hvs.KztFesVRczfjj1aGCCpheuxS, retries=1)',
  'API_KEY=my_2nd_secret_key',
  'DB_PASSWORD=Summer2026(x',
  'password = "my.db.v2.2026.password"',
])('still removes what only resembles honest text: %s', (text) => {
  expect(removeSecrets(text, shapes).removed).toHaveLength(1)
})

test('a property is spared as JSON text is', () => {
  const page = { pagingToken: noise(32), password: 'process.env.NEO4J_PASSWORD' }
  expect(removeSecrets(page, shapes).value).toBe(page)
})

test('a key block loses every line, even when it is cut off or split into strings', () => {
  const header = block('BEGIN')
  expect(removeSecrets(`${header}\r\n${noise(64)}\r\n${noise(30)}`, shapes).value).toBe(
    `${header}\r\n[removed: private key]`,
  )
  const lines = removeSecrets(JSON.stringify([header, noise(64), noise(64)]), shapes).value
  expect(JSON.parse(lines)).toEqual([header, '[removed: private key]', '[removed: private key]'])
})

test('given keys go in every spelling even with shapes off, but placeholders stay', () => {
  const key = 'p@ss/w"rd +é\\9'
  const filter = { keys: [`${key}\n`, 'ollama', 'none', 'lm-studio', ''], shapes: false }
  for (const spelling of [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key)])
    expect(removeSecrets(`<${spelling}>`, filter).value).toBe('<[removed: configured key]>')
  expect(removeSecrets(`ollama none lm-studio ${SAMPLE_KEY}`, filter).removed).toEqual([])
})

test('goes through values and names, and copies only what changed', () => {
  const clean = { list: [1, null, 'plain words'] }
  expect(removeSecrets(clean, shapes).value).toBe(clean)
  const dirty = { clean, [SAMPLE_KEY]: 1, [`${SAMPLE_KEY}b`]: 2, deep: [{ api_key: noise(32) }] }
  const { value, removed } = removeSecrets(dirty, shapes)
  expect(removed).toEqual(['OpenAI key', 'OpenAI key', 'secret value'])
  expect(Object.keys(value)).toHaveLength(4)
  expect(value.clean).toBe(clean)
  expect(dirty.deep[0].api_key).toBe(noise(32))
})

test('a chosen password goes from a property as it does from JSON text', () => {
  const account = { user: 'ada1815x', password: 'hunter22!' }
  const expected = { user: 'ada1815x', password: '[removed: password]' }
  expect(removeSecrets(account, shapes).value).toEqual(expected)
  expect(JSON.parse(removeSecrets(JSON.stringify(account), shapes).value)).toEqual(expected)
})

test('signatures and image data are spared shapes, but not given keys', () => {
  const parts = [
    { type: 'reasoning', text: '', meta: { openai: { signature: SAMPLE_KEY } } },
    { type: 'image', mediaType: 'image/png', base64: SAMPLE_KEY },
  ]
  expect(removeSecrets(parts, shapes).value).toBe(parts)
  expect(removeSecrets(parts, { keys: [SAMPLE_KEY], shapes: true }).removed).toHaveLength(2)
  expect(removeSecrets({ meta: SAMPLE_KEY, base64: SAMPLE_KEY }, shapes).removed).toHaveLength(2)
})

test.each(['a', 'sk-', 'eyJ-', 'token=', '://a:', '?key=', '12345678:AA', 'password":"'])(
  'finds a key after 10 MB of "%s"',
  (unit) => {
    const { value } = removeSecrets(`${unit.repeat(1e7 / unit.length)} ${SAMPLE_KEY}`, shapes)
    expect(value.slice(-22)).toBe(' [removed: OpenAI key]')
  },
)
