// People often write a tool as a function that nothing calls. These pieces of source let the sandbox find and call it.

const DECLARATION = /\b(?:function\s+|(?:const|let|var)\s+(?=[\w$]+\s*=))([A-Za-z_$][\w$]*)/g

/** The code as it is, without `export`, and as an expression, which a function with no name must be. */
export function spellingsOf(code: string): string[] {
  const bare = code.replace(/^[ \t]*(?:export\s+(?:default\s+)?|module\.exports\s*=)/gm, '')
  return [code, bare, `(${bare.trimEnd().replace(/;$/, '')}\n)`]
}

/**
 * Adds a statement that keeps a getter for each name that seems to be declared. One that is not in scope at the top
 * throws when it is read. A `const` statement leaves the script's last value as it is.
 */
export function listingDeclared(script: string): string {
  const names = new Set([...script.matchAll(DECLARATION)].map(([, name]) => name))
  return `${script}\n;const turnscopeListed = (globalThis.turnscopeDeclared = ${JSON.stringify([...names])}.map((name) => [name, () => eval(name)]))`
}

/**
 * Runs inside QuickJS. Of the functions that the code never uses, it calls the one named as the tool, or else the only
 * one. Plain parameters that are named as the arguments get those, and any other function gets them as one object.
 */
const CALLER = String.raw`(code, tool) => (args) => {
  const unused = (globalThis.turnscopeDeclared ?? []).flatMap(([name, read]) => {
    let value
    try { value = read() } catch {}
    if (typeof value !== 'function' || !code.includes(String(value))) return []
    const word = name.replaceAll('$', '\\$')
    const use = new RegExp('(?<![\\w$.])' + word + '\\s*\\(|[(,]\\s*' + word + '\\s*[,)]')
    return use.test(code.replace(String(value), '')) ? [] : [{ name, value }]
  })
  const chosen = unused.length > 1 ? unused.find(({ name }) => name === tool) : unused[0]
  if (!chosen && unused.length > 1) {
    const names = unused.map(({ name }) => name)
    throw 'The code declares ' + names.join(' and ') + ', and calls none. Name one of them ' + tool + ', or end with: return ' + names.at(-1) + '(args)'
  }
  if (!chosen) return undefined
  const text = String(chosen.value)
  const head = /^(?:async\s+)?([\w$]+)\s*=>/.exec(text) ?? /^[^(]*\(([^(){}[\]]*)\)/.exec(text)
  const names = head?.[1].split(',').map((parameter) => parameter.split('=')[0].trim()) ?? []
  const isByName = names.some((name) => Object.hasOwn(args, name) && !text.includes(name + '.' + name))
  return isByName ? chosen.value(...names.map((name) => args[name])) : chosen.value(args)
}`

export const callerOf = (code: string, tool: string): string =>
  `(${CALLER})(${JSON.stringify(code)}, ${JSON.stringify(tool)})`
