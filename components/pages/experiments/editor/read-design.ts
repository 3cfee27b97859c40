import { call } from '@/components/api/call'
import { textOfFile } from '@/components/ui/files'
import type { Design } from '@/lib/experiments/compare/design'

export const DESIGN_FILES = '.yaml,.yml,.json'

export async function readDesign(file: File): Promise<Design> {
  const body = { name: file.name, text: await textOfFile(file) }
  return (await call('POST /api/experiments/compare/read', { body })).experiment
}
