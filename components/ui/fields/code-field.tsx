import type { CodeEditorProps } from './code-editor'
import { Field, type Labelled } from './fields'
import { onDemand } from '@/components/ui/on-demand'

const CodeEditor = onDemand(async () => (await import('./code-editor')).CodeEditor)

type CodeFieldProps = Labelled & CodeEditorProps & { rows: number }

/** A field for YAML, JSON or JavaScript. It has its height before the editor has loaded, so nothing moves. */
export const CodeField = ({ hint, bare, className, rows, ...editor }: CodeFieldProps) => (
  <Field label={editor.label} {...{ hint, bare, className }}>
    {(control) => (
      <div
        style={{ height: `min(${rows + 0.5}lh, 60vh)` }}
        className="control resize-y overflow-hidden p-0 font-mono text-xs leading-normal outline-offset-1 outline-call focus-within:outline-2"
      >
        <CodeEditor describedBy={control['aria-describedby']} {...editor} />
      </div>
    )}
  </Field>
)
