"""Serves Phoenix, and answers each line of input with its processor time and the number of spans that it has stored."""

import contextlib, json, os, sqlite3, sys, threading, time

answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)


def answer():
    path = os.path.join(os.environ["PHOENIX_WORKING_DIR"], "phoenix.db")
    for _ in sys.stdin:
        with contextlib.closing(sqlite3.connect(path)) as database:
            (spans,) = database.execute("SELECT count(*) FROM spans").fetchone()
        # Counting is this thread's work, not Phoenix's.
        cpu = time.process_time() - time.thread_time()
        print(json.dumps({"cpuMs": cpu * 1000, "spans": spans}), file=answers, flush=True)
    # The benchmark has ended.
    os._exit(1)


if __name__ == "__main__":
    from phoenix.server.main import main

    threading.Thread(target=answer, daemon=True).start()
    sys.argv = ["phoenix", "serve"]
    main()
