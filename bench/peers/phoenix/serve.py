"""Serves Phoenix, and answers each line of input with its processor time and the number of spans that it has stored."""

import json, os, subprocess, sys, threading, time

COUNT = "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1], 60).execute('SELECT count(*) FROM spans').fetchone())"

answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)


def answer():
    path = os.path.join(os.environ["PHOENIX_WORKING_DIR"], "phoenix.db")
    for _ in sys.stdin:
        # Phoenix has its own copy of SQLite, and a second one in its process would release that one's locks.
        spans = int(subprocess.check_output([sys.executable, "-S", "-c", COUNT, path]))
        cpu = time.process_time() - time.thread_time()
        print(json.dumps({"cpuMs": cpu * 1000, "spans": spans}), file=answers, flush=True)
    # The benchmark has ended.
    os._exit(1)


if __name__ == "__main__":
    from phoenix.server.main import main

    threading.Thread(target=answer, daemon=True).start()
    sys.argv = ["phoenix", "serve"]
    main()
