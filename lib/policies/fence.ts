/** A tag that begins a line, and whose name says that what follows comes from outside. */
const OPENING =
  /^<([\w-]*untrusted[\w-]*|external[_-]content|tool[_-](?:result|output|response))(?: [^<>\n]*)?>\r?\n?/im
/** In characters: room for a few sentences before or after the tags, on how to treat what is between them. */
const LONGEST_WARNING = 600

export interface Fenced {
  inner: string
  /** Puts a part of `inner`, or a rewriting of it, in its place. */
  around: (body: string) => string
}

/** Takes a result out of the tags with which an agent or a tool marks it as data, so that every slice can keep them. */
export function fenceIn(text: string): Fenced {
  const opening = OPENING.exec(text.slice(0, LONGEST_WARNING))
  const closing = opening && `</${opening[1]}>`
  const last = closing ? text.lastIndexOf(closing) : -1
  const start = opening ? opening.index + opening[0].length : 0
  if (!opening || last < start) return { inner: text, around: (body) => body }

  // A long text after the tags is cut like the rest, and so goes inside them.
  const end = text.length - last > LONGEST_WARNING ? text.length : last
  const before = text.slice(0, start)
  const inner = text.slice(start, end)
  const after = text.slice(end) || closing
  // `pick` and `compact` unescape JSON, which can reveal a tag that the agent never saw.
  const tags = new RegExp(`<(?=[\\s\\\\/]{0,16}${opening[1]})`, 'gi')
  return {
    inner,
    around: (body) =>
      body === inner ? text : `${before}${body.replace(tags, '&lt;')}${body.endsWith('\n') ? '' : '\n'}${after}`,
  }
}
