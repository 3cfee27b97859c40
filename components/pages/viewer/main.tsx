import { createRoot } from 'react-dom/client'
import { RecordedRun, type RunFile } from '@/components/run/workbench/recorded-run'
import type { Lesson } from '@/lib/lessons/lesson'

// The entry point of an exported page. It has no token, so nothing in the workbench calls a server.
const { lesson, file }: { lesson: Lesson | null; file: RunFile } = JSON.parse(
  document.getElementById('run')?.textContent ?? '',
)

createRoot(document.getElementById('root') ?? document.body).render(<RecordedRun file={file} lesson={lesson} />)
