name: Orders, on our own agent
command: [python, agent.py, '{message}']
scripted: scenario.yaml
setup: [git, clone, ., '{dir}']
env: { STAGE: test }
caps: { iterations: 12, costUsd: 0.2 }
acceptableLoss: 3
repeats: 2
variants:
  - full
  - { name: slim, policy: list_orders=compact, system: Be brief., env: { SLIM: '1' } }
tasks:
  - message: Where is order 7?
    expect: { order: [list_orders, get_order], maxCalls: 4, run: [test, -f, '{dir}/done'] }
reserve:
  - message: Where is order 8?
    expect: { called: get_order }
