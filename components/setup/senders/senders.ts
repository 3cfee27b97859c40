/** What records an agent's traces, and how it is set up. */
export interface Sender {
  settings: Record<string, string>
  /** It sends its content as logs, so those must come here too. */
  logs?: true
  install?: string
  /** Python to run before the agent. */
  code?: string
}

/** An SDK keeps 128 attributes of a span. OpenInference writes several for each message, and soon passes that. */
const LIMITS = {
  OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT: '100000',
  OTEL_SPAN_EVENT_COUNT_LIMIT: '100000',
  OTEL_BSP_MAX_EXPORT_BATCH_SIZE: '32',
}

const SDK = 'pip install opentelemetry-sdk opentelemetry-exporter-otlp-proto-http'

export const PYTHON_TRACER = `from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)`

const plainSdk = (name: string, instrumentor: string): Sender => ({
  settings: LIMITS,
  install: `${SDK} openinference-instrumentation-${name}`,
  code: `from openinference.instrumentation import using_session
from openinference.instrumentation.${name} import ${instrumentor}

${instrumentor}().instrument()

with using_session("chat-42"):  # One id for each conversation
    run_agent()`,
})

export const SENDERS = {
  'A framework': {
    settings: {
      ...LIMITS,
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'SPAN_ONLY',
      OTEL_SEMCONV_STABILITY_OPT_IN: 'gen_ai_latest_experimental',
    },
  },
  'The openai package': plainSdk('openai', 'OpenAIInstrumentor'),
  'The anthropic package': plainSdk('anthropic', 'AnthropicInstrumentor'),
  'Claude Code': {
    logs: true,
    settings: {
      CLAUDE_CODE_ENABLE_TELEMETRY: '1',
      CLAUDE_CODE_ENHANCED_TELEMETRY_BETA: '1',
      OTEL_TRACES_EXPORTER: 'otlp',
      OTEL_LOGS_EXPORTER: 'otlp',
      OTEL_LOG_RAW_API_BODIES: '1',
      CLAUDE_CODE_OTEL_CONTENT_MAX_LENGTH: '10000000',
    },
  },
  'An instrumentation that logs content': {
    logs: true,
    settings: {
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'EVENT_ONLY',
      OTEL_SEMCONV_STABILITY_OPT_IN: 'gen_ai_latest_experimental',
      OTEL_BLRP_MAX_EXPORT_BATCH_SIZE: '32',
    },
    install: SDK,
    code: `from opentelemetry import _logs
from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor

logger_provider = LoggerProvider()
logger_provider.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter()))
_logs.set_logger_provider(logger_provider)`,
  },
} satisfies Record<string, Sender>

export type SenderName = keyof typeof SENDERS
