import { type ComponentProps, useRef } from 'react'
import { Button } from './button'

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 10_000)
}

const MAX_MEGABYTES = 20

export async function textOfFile(file: File): Promise<string> {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`${file.name} is larger than ${MAX_MEGABYTES} MB.`)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer())
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8 and open it again.`)
  }
}

type FileButtonProps = ComponentProps<typeof Button> & {
  accept?: string
  multiple?: boolean
  onFiles: (files: [File, ...File[]]) => void
}

export function FileButton({ accept, multiple, onFiles, ...button }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={multiple}
        onChange={({ target }) => {
          const [first, ...others] = target.files ?? []
          if (first) onFiles([first, ...others])
          // Cleared, so that choosing the same file again fires a change.
          target.value = ''
        }}
      />
    </>
  )
}
