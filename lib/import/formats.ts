import type { Format } from './formats/format'
import { atif } from './formats/atif'
import { claudeCode } from './formats/claude-code'
import { cline } from './formats/cline/cline'
import { codex } from './formats/codex'
import { geminiCli } from './formats/gemini-cli'
import { langfuse } from './formats/langfuse'
import { langsmith } from './formats/langsmith/langsmith'
import { miniSweAgent } from './formats/mini-swe-agent'
import { opencode } from './formats/opencode/opencode'
import { pi } from './formats/pi/pi'
import { flatSpans, jaeger, otlp, tempo } from './formats/span-files'
import { sweAgent } from './formats/swe-agent'
import { anthropicTranscript, geminiTranscript, chatTranscript, responsesTranscript } from './formats/transcript'

/** The first that knows any of a file's first records reads it. Many hold `messages`, so the most particular lead. */
export const FORMATS: Format[] = [
  tempo,
  otlp,
  jaeger,
  langfuse,
  langsmith,
  flatSpans,
  atif,
  sweAgent,
  miniSweAgent,
  codex,
  claudeCode,
  geminiCli,
  opencode,
  pi,
  cline,
  geminiTranscript,
  responsesTranscript,
  anthropicTranscript,
  chatTranscript,
]
