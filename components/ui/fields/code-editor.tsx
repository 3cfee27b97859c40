import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language'
import { EditorState, Transaction } from '@codemirror/state'
import { EditorView, keymap, lineNumbers, placeholder as showPlaceholder } from '@codemirror/view'
import { useEffectEvent, useLayoutEffect, useRef } from 'react'
import { HIGHLIGHTER, type Language, LANGUAGES } from '@/components/ui/content/syntax'

const THEME = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'inherit', lineHeight: 'inherit', fontVariantLigatures: 'none' },
  '.cm-content': { caretColor: 'var(--color-ink)' },
  '.cm-gutters': { background: 'var(--color-sunken)', color: 'var(--color-muted)', borderColor: 'var(--color-line)' },
  '.cm-placeholder': { color: 'var(--color-muted)' },
})

export interface CodeEditorProps {
  language: Language
  label: string
  describedBy?: string
  placeholder?: string
  /** Takes the focus once it has loaded. */
  focused?: boolean
  value: string
  /** Without it, the text cannot be changed. */
  onChange?: (value: string) => void
}

/** Tab is not bound, so it leaves the editor. Ctrl+] and Ctrl+[ indent. */
export function CodeEditor({ language, label, describedBy, placeholder, focused, value, onChange }: CodeEditorProps) {
  const parent = useRef<HTMLDivElement>(null)
  const editor = useRef<EditorView>(undefined)
  const report = useEffectEvent((text: string) => onChange?.(text))
  const create = useEffectEvent(
    () =>
      new EditorView({
        parent: parent.current ?? undefined,
        doc: value,
        extensions: [
          LANGUAGES[language](),
          [THEME, syntaxHighlighting(HIGHLIGHTER), lineNumbers(), EditorView.lineWrapping],
          [history(), indentOnInput(), bracketMatching(), keymap.of([...defaultKeymap, ...historyKeymap])],
          EditorState.readOnly.of(!onChange),
          placeholder ? showPlaceholder(placeholder) : [],
          EditorView.contentAttributes.of({
            'aria-label': label,
            'aria-describedby': describedBy ?? '',
            tabindex: '0',
          }),
          EditorView.updateListener.of(({ docChanged, transactions, state }) => {
            if (docChanged && !transactions[0]?.annotation(Transaction.remote)) report(state.doc.toString())
          }),
        ],
      }),
  )
  useLayoutEffect(() => {
    const view = (editor.current = create())
    // After the dialog around it has opened, which moves the focus.
    if (focused) requestAnimationFrame(() => view.focus())
    return () => view.destroy()
  }, [focused])
  useLayoutEffect(() => {
    const view = editor.current
    if (!view || view.state.toText(value).eq(view.state.doc)) return
    const changes = { from: 0, to: view.state.doc.length, insert: value }
    view.dispatch({ changes, annotations: Transaction.remote.of(true) })
  }, [value])
  return <div ref={parent} className="h-full" />
}
