import { refuseForeign } from '@/lib/server/foreign'
import manifest from '@/package.json'

export const GET = (request: Request) =>
  refuseForeign(request) ?? Response.json({ name: 'turnscope', ok: true, version: manifest.version })
