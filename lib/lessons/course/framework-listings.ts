const FUNCTION = `def get_stock_price(ticker: str) -> dict:
    """Returns the price of one share."""
    return {"price": PRICES[ticker]}`

/** Each framework takes the name, description and schema from the function, and runs the same loop around it. */
export const FRAMEWORK_LISTINGS = [
  {
    title: 'One tool in LangChain',
    code: `from langchain.agents import create_agent
from langchain.tools import tool

@tool
${FUNCTION}

agent = create_agent(
    model=MODEL,
    tools=[get_stock_price],
)`,
  },
  {
    title: 'The same tool in CrewAI',
    code: `from crewai import Agent
from crewai.tools import tool

@tool("get_stock_price")
${FUNCTION}

agent = Agent(
    role="Analyst",
    goal="Report share prices",
    backstory="You look prices up.",
    tools=[get_stock_price],
)`,
  },
  {
    title: 'The same tool in Google ADK',
    code: `from google.adk.agents import Agent

${FUNCTION}

root_agent = Agent(
    name="analyst",
    model=MODEL,
    tools=[get_stock_price],
)`,
  },
]
