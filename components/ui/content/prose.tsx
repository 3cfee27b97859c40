import { useState } from 'react'
import { splitProse } from '@/lib/lessons/split-prose'

function Term({ text, definition }: { text: string; definition: string }) {
  const [open, setOpen] = useState(false)
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        title={definition}
        onClick={() => setOpen(!open)}
        className="underline decoration-decide decoration-dotted underline-offset-3 hover:text-decide"
      >
        {text}
      </button>
      {open && <span className="text-decide"> ({definition})</span>}
    </>
  )
}

/** A lesson's text, which stays text. Pressing a term defines it in place. */
export const Prose = ({ text, terms = {} }: { text: string; terms?: Record<string, string> }) => (
  <span key={text} className="wrap-anywhere whitespace-pre-line">
    {splitProse(text, terms).map((piece, index) =>
      piece.definition ? (
        <Term key={index} text={piece.text} definition={piece.definition} />
      ) : piece.code ? (
        <code key={index} className="text-[0.92em]">
          {piece.text}
        </code>
      ) : (
        piece.text
      ),
    )}
  </span>
)
