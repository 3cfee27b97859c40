import type { Content, Part } from '../../../base/content'
import type { Result, TraceCall } from '../../conversation'
import { callOf } from '../../messages/messages'

/** The tools of Cline, Roo Code and Kilo Code. Without native tool calls, a reply asks for them as XML. */
const TOOLS = `access_mcp_resource act_mode_respond apply_diff apply_patch ask_followup_question attempt_completion
  browser_action codebase_search condense delete_file edit_file execute_command fetch_instructions generate_explanation
  generate_image insert_content list_code_definition_names list_files load_mcp_documentation new_rule new_task
  plan_mode_respond plan_mode_response read_file replace_in_file report_bug run_slash_command search_and_replace
  search_files summarize_task switch_mode update_todo_list use_mcp_tool use_skill use_subagents web_fetch web_search
  write_to_file`.split(/\s+/)

const TOOL_TAG = new RegExp(`<(${TOOLS.join('|')})>`, 'g')

/** The elements that `opening` finds, outermost only. One that is never closed ends the search. */
function* elementsIn(text: string, opening: RegExp): Generator<[name: string, inner: string]> {
  let end = 0
  for (const { 0: tag, 1: name = '', index } of text.matchAll(opening)) {
    if (index < end) continue
    end = text.indexOf(`</${name}>`, index)
    if (end < 0) return
    yield [name, text.slice(index + tag.length, end).trim()]
  }
}

/** `prefix` makes their ids, which the text does not give. */
export const callsInText = (text: string, prefix: string): TraceCall[] =>
  [...elementsIn(text, TOOL_TAG)].map(([name, inner], index) => ({
    ...callOf(`${prefix}.${index}`, name, Object.fromEntries(elementsIn(inner, /<(\w+)>/g))),
    inText: true,
  }))

const RESULT = /^\[(\w+)[^]{0,5000}?\] Result:/
const NOT_RUN =
  /^(?:Tool|Skipping tool) \[(\w+)[^]{0,5000}?\] (?:was not executed|due to user rejecting|was interrupted)/
const FAILED =
  /^\s*(The tool execution failed|The user denied this|Command failed with exit code|Command executed[^\n]*Exit code: [1-9])/

const textIn = (part: Part | undefined) => (part?.type === 'text' ? part.text : '')

/** Takes the results that are written as the user's text out of `content`, and their calls out of `open`. */
export function takeResults(content: Content, open: TraceCall[]): Result[] {
  const results: Result[] = []
  for (let index = 0; index < content.length && open.length > 0;) {
    const text = textIn(content[index])
    const [heading, name] = RESULT.exec(text) ?? NOT_RUN.exec(text) ?? []
    if (!heading) {
      index++
      continue
    }
    // Earlier versions give the heading a block of its own. A screenshot follows the text.
    let end = index + (heading === text ? 2 : 1)
    while (content[end]?.type === 'image') end++
    const own = content.splice(index, end - index)
    const place = open.findIndex((each) => each.name === name)
    const [call] = open.splice(Math.max(place, 0), 1)
    const failed = !RESULT.test(text) || FAILED.test(text.slice(heading.length) || textIn(own[1]))
    results.push({ role: 'tool', id: call?.id ?? '', name: call?.name ?? '', content: own, failed })
  }
  return results
}
