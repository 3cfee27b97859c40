"""Runs a command behind a Headroom of its own: python with-headroom.py COMMAND...

Headroom forwards to what the base URL variables hold, which in an experiment is Turnscope's proxy.
"""

import os
import socket
import subprocess
import sys
import time

with socket.socket() as free:
    free.bind(("127.0.0.1", 0))
    port = free.getsockname()[1]

flags = ["--port", str(port), "--stateless", "--no-telemetry"]
flags += ["--openai-api-url", os.environ["OPENAI_BASE_URL"].removesuffix("/v1")]
flags += ["--anthropic-api-url", os.environ["ANTHROPIC_BASE_URL"]]
# Standard output is the agent's answer, so Headroom's goes to standard error.
headroom = subprocess.Popen(["headroom", "proxy", *flags], stdout=sys.stderr)
try:
    while True:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        if headroom.poll() is not None:
            sys.exit("Headroom did not start.")
        time.sleep(0.1)
    address = f"http://127.0.0.1:{port}"
    env = {**os.environ, "OPENAI_BASE_URL": f"{address}/v1", "ANTHROPIC_BASE_URL": address}
    sys.exit(subprocess.call(sys.argv[1:], env=env))
finally:
    headroom.terminate()
