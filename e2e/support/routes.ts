import { readdirSync, readFileSync } from 'node:fs'

const { paths } = JSON.parse(readFileSync('public/schemas/openapi.json', 'utf8'))

const files = readdirSync('app', { recursive: true, encoding: 'utf8' }).map((file) => `/${file.replaceAll('\\', '/')}`)

/** Every published route, with `{id}` and the like left in its path, and a path that the API lacks. */
export const ROUTES = Object.entries<object>({ ...paths, '/api/unknown': { get: {} } }).map(([path, operations]) => ({
  path,
  methods: Object.keys(operations).map((method) => method.toUpperCase()),
}))

export const PAGES = files
  .filter((file) => file.endsWith('/page.tsx'))
  .map((file) => file.replace('/page.tsx', '') || '/')

export const filled = (path: string, id = '0', seq = 0) => path.replace('{seq}', String(seq)).replace(/\{\w+\}/g, id)
