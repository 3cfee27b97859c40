import manifest from '@/package.json'

export const GET = () => Response.json({ name: 'turnscope', ok: true, version: manifest.version })
