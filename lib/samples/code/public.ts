import { JAVASCRIPT } from '../../export/code/answers'
import { type Snippet, source } from '../../export/code/snippet'
import { splitDocument } from '../../tools/documents/search-documents'
import { FACTS, PRICES } from '../toolkits/market'
import { LOOK_UP, RANK, returning } from './shared'

const prices = () => ({
  PRICES: Object.fromEntries([...PRICES].map(([ticker, price]) => [ticker, { ticker, price, source: 'sample data' }])),
})
const pages: Snippet['data'] = ({ data }) => ({ PAGES: Object.fromEntries(data.pages.map((page) => [page.url, page])) })

/** The built-in tools that read nobody's own data. */
export const PUBLIC_CODE: Record<string, Snippet> = {
  calculate: {
    leftOut: 'Functions such as sqrt in calculate.',
    python: source`
import ast
import operator

def calculate(args):
    signs = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv, ast.Pow: pow}

    def value(node):
        if isinstance(node, ast.BinOp):
            return signs[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.UnaryOp):
            return {ast.USub: -1, ast.UAdd: 1}[type(node.op)] * value(node.operand)
        return float(node.value)

    try:
        tree = ast.parse(args["expression"].strip().replace("^", "**"), mode="eval")
        return {"result": json.loads(f"{value(tree.body):.15g}")}
    except Exception:
        raise Failure("bad_expression", "Use plain numbers and + - * / ^ ( ).")`,
    typescript: source`
function calculate({ expression }: Args) {
  // With only digits and signs, the expression can name nothing.
  const result = /^[\d\s.+\-*/^()]+$/.test(expression) && Function(\`"use strict"; return (\${expression.replaceAll("^", "**")})\`)()
  if (!Number.isFinite(result)) throw new Failure("bad_expression", "Use plain numbers and + - * / ^ ( ).")
  return { result: Number(result.toPrecision(15)) }
}`,
  },
  current_time: {
    python: source`
import datetime

def current_time(args):
    now = datetime.datetime.now(datetime.timezone.utc)
    return {"date": f"{now:%Y-%m-%d}", "weekday": f"{now:%A}", "time": f"{now:%H:%M} UTC"}`,
    typescript: source`
function currentTime() {
  const now = new Date()
  const weekday = now.toLocaleDateString("en", { weekday: "long", timeZone: "UTC" })
  return { date: now.toISOString().slice(0, 10), weekday, time: \`\${now.toISOString().slice(11, 16)} UTC\` }
}`,
  },
  run_code: {
    needs: [JAVASCRIPT],
    ...returning('run_code', 'run_script(args["code"], {})', 'runScript(args.code, {})'),
  },
  search_documents: {
    needs: [RANK],
    leftOut: 'Stemming and fuzzy matching in search_documents.',
    data: ({ data }) => ({ PASSAGES: data.documents.flatMap(splitDocument).map((passage) => ({ ...passage })) }),
    ...returning(
      'search_documents',
      '{"passages": rank(PASSAGES, args["query"])[: args.get("limit", 5)]}',
      '{ passages: rank(PASSAGES, args.query).slice(0, args.limit ?? 5) }',
    ),
  },
  search_information: {
    needs: [RANK],
    data: () => ({ FACTS }),
    ...returning(
      'search_information',
      '{"facts": rank(FACTS, args["query"])[:2], "source": "sample data"}',
      '{ facts: rank(FACTS, args.query).slice(0, 2), source: "sample data" }',
    ),
  },
  get_stock_price: {
    needs: [LOOK_UP],
    data: prices,
    ...returning(
      'get_stock_price',
      'look_up(PRICES, args["ticker"].strip().upper(), "unknown_ticker")',
      'lookUp(PRICES, args.ticker.trim().toUpperCase(), "unknown_ticker")',
    ),
  },
  get_stock_price_or_null: {
    data: prices,
    ...returning(
      'get_stock_price_or_null',
      'PRICES.get(args["ticker"].strip().upper())',
      '(PRICES as Args)[args.ticker.trim().toUpperCase()] ?? null',
    ),
  },
  web_search: {
    needs: [RANK],
    data: pages,
    ...returning(
      'web_search',
      '{"pages": [{"url": page["url"], "title": page["title"]} for page in rank(PAGES.values(), args["query"])[:5]]}',
      '{ pages: rank<Args>(Object.values(PAGES), args.query).slice(0, 5).map(({ url, title }) => ({ url, title })) }',
    ),
  },
  fetch_page: {
    needs: [LOOK_UP],
    data: pages,
    python: source`
def fetch_page(args):
    page = look_up(PAGES, args["url"], "not_found")
    return f"{page['title']}\n\n{page['text']}"`,
    typescript: source`
function fetchPage({ url }: Args) {
  const { title, text } = lookUp(PAGES, url, "not_found")
  return \`\${title}\n\n\${text}\`
}`,
  },
}
