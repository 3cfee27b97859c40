import { withFiles } from '../../lib/engine/imports/files/files.test-support'
import { wastefulSession } from '../../lib/engine/runs/advice.test-support'
import { runCli, temporaryFolder, type TestServer } from './server'

export async function importWastefulSessions({ home }: TestServer): Promise<void> {
  const folder = withFiles(temporaryFolder(), {
    'shop.jsonl': wastefulSession('shop', '2026-11-01T10:00:00Z'),
    'blog.jsonl': wastefulSession('blog', '2026-11-02T10:00:00Z', 'Mend the feed'),
  })
  await runCli(['import', folder], { home })
}
