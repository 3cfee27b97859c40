"""Serves Phoenix, and answers the line "cpu" with its processor time and "spans" with the number that SQLite holds."""

import os, subprocess, sys, threading, time

COUNT = "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1], 60).execute('SELECT count(*) FROM spans').fetchone())"

answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)


def answer():
    path = os.path.join(os.environ["PHOENIX_WORKING_DIR"], "phoenix.db")
    for line in sys.stdin:
        if line.strip() == "cpu":
            value = (time.process_time() - time.thread_time()) * 1000
        else:
            # Phoenix has its own copy of SQLite, and a second one in its process would release that one's locks.
            value = int(subprocess.check_output([sys.executable, "-S", "-c", COUNT, path]))
        print(value, file=answers, flush=True)
    # The benchmark has ended.
    os._exit(1)


if __name__ == "__main__":
    from phoenix.server.main import main

    threading.Thread(target=answer, daemon=True).start()
    sys.argv = ["phoenix", "serve"]
    main()
