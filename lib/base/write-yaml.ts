import { Document, Scalar, visit } from 'yaml'

/**
 * YAML that `readYaml` reads back as the same JSON values. Text is never folded, because the library's folding changes
 * some of it: long indented lines gain blank lines, and a line of spaces becomes a backslash.
 */
export function writeYaml(data: unknown): string {
  const document = new Document(JSON.parse(JSON.stringify(data)))
  visit(document, {
    Scalar(_, node) {
      // A block takes its indentation from its first line of text, so it cannot begin with white space.
      if (typeof node.value === 'string' && /^\s/.test(node.value)) node.type = Scalar.QUOTE_DOUBLE
    },
  })
  return document.toString({ lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true })
}
