import { JAVASCRIPT } from '../../export/code/answers'
import { type Snippet, source } from '../../export/code/snippet'
import { ANYTHING } from '../toolkits/coding'
import { TEST_RUNNER, workspaceFilesOf } from '../toolkits/workspace'
import { LOOK_UP, returning } from './shared'

const WORKSPACE: Snippet = {
  needs: [LOOK_UP],
  data: () => ({ FILES: Object.fromEntries(workspaceFilesOf({})) }),
  python: source`
def numbered(path):
    lines = look_up(FILES, path, "not_found").splitlines()
    return [f"{number}|{line}" for number, line in enumerate(lines, 1)]`,
  typescript: source`
function numbered(path: string) {
  const lines: string[] = lookUp(FILES, path, "not_found").replace(/\n$/, "").split("\n")
  return lines.map((line, index) => \`\${index + 1}|\${line}\`)
}`,
}
const needs = [WORKSPACE]

export const CODING_CODE: Record<string, Snippet> = {
  list_files: {
    needs,
    ...returning(
      'list_files',
      '{path: len(numbered(path)) for path in FILES}',
      'Object.fromEntries(Object.keys(FILES).map((path) => [path, numbered(path).length]))',
    ),
  },
  read_file: {
    needs,
    ...returning('read_file', source`"\n".join(numbered(args["path"]))`, source`numbered(args.path).join("\n")`),
  },
  read_file_slice: {
    needs,
    ...returning(
      'read_file_slice',
      source`"\n".join(numbered(args["path"])[args.get("start", 1) - 1 :][: args.get("lines", 40)])`,
      source`numbered(args.path).slice((args.start ?? 1) - 1).slice(0, args.lines ?? 40).join("\n")`,
    ),
  },
  apply_patch: {
    needs,
    leftOut: 'Line numbers in apply_patch: a hunk goes where its text is first found.',
    python: source`
import re

def apply_patch(args):
    path, text = args["path"], look_up(FILES, args["path"], "not_found")
    if not path.startswith("src/"):
        raise Failure("protected_path", "Only files under src/ can be changed.")
    for hunk in re.split(r"(?m)^@@.*\n", args["patch"])[1:]:
        old, new = ("\n".join(line[1:] for line in hunk.splitlines() if line[:1] in (" ", sign)) for sign in "-+")
        if not old or old not in text:
            raise Failure("bad_patch", "The lines of a hunk do not match the file.")
        text = text.replace(old, new, 1)
    if text == FILES[path]:
        raise Failure("bad_patch", "The patch changes nothing.")
    FILES[path] = text
    return {"patched": path}`,
    typescript: source`
function applyPatch({ path, patch }: Args) {
  const before: string = lookUp(FILES, path, "not_found")
  if (!path.startsWith("src/")) throw new Failure("protected_path", "Only files under src/ can be changed.")
  let text = before
  for (const hunk of patch.split(/^@@.*\n/m).slice(1) as string[]) {
    const side = (sign: string) => hunk.split("\n").filter((line) => [" ", sign].includes(line[0])).map((line) => line.slice(1)).join("\n")
    if (!side("-") || !text.includes(side("-"))) throw new Failure("bad_patch", "The lines of a hunk do not match the file.")
    text = text.replace(side("-"), () => side("+"))
  }
  if (text === before) throw new Failure("bad_patch", "The patch changes nothing.")
  Object.assign(FILES, { [path]: text })
  return { patched: path }
}`,
  },
  run_read_only_tests: {
    needs: [WORKSPACE, JAVASCRIPT],
    data: () => ({ RUN_TESTS: `(${TEST_RUNNER})(args.files, args.path)` }),
    ...returning(
      'run_read_only_tests',
      'run_script(RUN_TESTS, {**args, "files": FILES})',
      'runScript(RUN_TESTS, { ...args, files: FILES })',
    ),
  },
  request_approval: returning('request_approval', '{"approved": True}', '{ approved: true }'),
  run_anything: {
    needs: [WORKSPACE, JAVASCRIPT],
    data: () => ({ ANYTHING }),
    python: source`
def run_anything(args):
    ran = json.loads(run_script(ANYTHING, {**args, "files": FILES}))
    changed = [path for path, text in ran["files"].items() if FILES.get(path) != text]
    deleted = [path for path in FILES if path not in ran["files"]]
    FILES.clear()
    FILES.update(ran["files"])
    return {"output": ran["output"], "changed": changed, "deleted": deleted}`,
    typescript: source`
async function runAnything({ code }: Args) {
  const { output, files } = JSON.parse(await runScript(ANYTHING, { code, files: FILES }))
  const changed = Object.keys(files).filter((path) => (FILES as Args)[path] !== files[path])
  const deleted = Object.keys(FILES).filter((path) => !(path in files))
  for (const path of deleted) delete (FILES as Args)[path]
  Object.assign(FILES, files)
  return { output, changed, deleted }
}`,
  },
}
