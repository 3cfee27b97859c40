// Apart from the dispatcher, so that it answers without loading the engine.
import type { Answer } from '@/lib/http/route-spec'
import type { Routes } from '@/lib/http/routes'
import manifest from '@/package.json'

const health: Answer<Routes['GET /api/health']> = { name: 'turnscope', ok: true, version: manifest.version }

export const GET = () => Response.json(health)
