/** The two files of a Cline, Roo Code or Kilo Code task. They are read as one text, since only `usage` has every call's cost. */
export const CLINE_FILES = { history: 'api_conversation_history.json', usage: 'ui_messages.json' }
