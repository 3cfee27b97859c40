import { FileUp } from 'lucide-react'
import { useEffect, useState } from 'react'
import { onDemand } from '@/components/ui/on-demand'
import { droppedFiles } from './dropped-files'
import { importFiles, importText, useImports } from './import-store'

const ImportTray = onDemand(async () => (await import('./import-tray')).ImportTray)

/** A part of the page that takes files for itself has already called `preventDefault`. */
const isOurs = (event: DragEvent) => !event.defaultPrevented && event.dataTransfer?.types.includes('Files') === true

function paste({ target, clipboardData, defaultPrevented }: ClipboardEvent): void {
  const isTyping = target instanceof Element && target.closest('input, textarea, [contenteditable], dialog')
  if (!clipboardData || defaultPrevented || isTyping) return
  const text = clipboardData.getData('text/plain')
  if (clipboardData.files.length > 0) void importFiles([...clipboardData.files])
  else if (/^\s*[[{]/.test(text)) void importText(text)
}

/** Imports what is dropped or pasted on any page, and shows how it is going. */
export function DropZone() {
  const [dragging, setDragging] = useState(false)
  const [empty, setEmpty] = useState(false)
  const hasJobs = useImports((state) => state.jobs.length > 0)
  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    function over(event: DragEvent) {
      setDragging(isOurs(event))
      if (isOurs(event)) event.preventDefault()
    }
    async function drop(event: DragEvent) {
      setDragging(false)
      if (!isOurs(event) || !event.dataTransfer) return
      event.preventDefault()
      const files = await droppedFiles(event.dataTransfer)
      setEmpty(files.length === 0)
      await importFiles(files)
    }
    addEventListener('dragover', over, { signal })
    addEventListener('dragleave', ({ relatedTarget }) => void (relatedTarget ?? setDragging(false)), { signal })
    addEventListener('drop', (event) => void drop(event), { signal })
    addEventListener('paste', paste, { signal })
    return () => controller.abort()
  }, [])
  return (
    <>
      {dragging && (
        <div className="pointer-events-none fixed inset-0 z-50 bg-surface/85 p-4">
          <p className="flex h-full flex-col items-center justify-center gap-2 rounded-xl border-2 border-dashed border-call text-base font-semibold">
            <FileUp size={28} className="text-call" />
            {location.pathname === '/experiments'
              ? 'Drop an experiment to open it, or traces to import them'
              : 'Drop traces or run files to import them'}
          </p>
        </div>
      )}
      {(hasJobs || empty) && <ImportTray onClose={() => setEmpty(false)} />}
    </>
  )
}
