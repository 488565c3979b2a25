"""Exercises the extension from Python. Arguments: the library, and SQL that makes the table history."""

import os
import sqlite3
import sys
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

LIBRARY, HISTORY = sys.argv[1:]
ESTIMATE = "SELECT predict(m5p_fit('history', 'effort'), 'size', ?, 'team', 1)"


def connect(setup=""):
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(True)
    db.load_extension(LIBRARY)
    db.executescript(setup + HISTORY)
    return db


class Host(unittest.TestCase):
    def works(self, db, size=50):
        self.assertAlmostEqual(db.execute(ESTIMATE, (size,)).fetchone()[0], 10 + 2 * size, 3)

    def test_every_kind_of_function(self):
        db = connect("PRAGMA encoding = 'UTF-16';")
        db.execute("SELECT model_save('größe', linear_fit('history', 'effort'))").fetchall()
        rows, error = db.execute("SELECT count(*), mae(actual, prediction) FROM predict_rows('größe', 'history')").fetchone()
        self.assertEqual(rows, 200)
        self.assertLess(error, 1e-3)

    def test_error_is_an_exception(self):
        db = connect()
        with self.assertRaisesRegex(sqlite3.OperationalError, "m5p_fit: .*no column"):
            db.execute("SELECT m5p_fit('history', 'absent')")
        self.works(db)

    def test_source_may_call_python(self):
        db = connect()
        db.create_function("twice", 1, lambda x: 2 * x)
        sql = "SELECT predict(linear_fit('SELECT size, twice(size) AS y FROM history', 'y'), 'size', 4)"
        self.assertAlmostEqual(db.execute(sql).fetchone()[0], 8, 3)

    def test_interrupt_stops_a_fit(self):
        db = connect()
        threading.Timer(0.3, db.interrupt).start()
        began = time.monotonic()
        with self.assertRaisesRegex(sqlite3.OperationalError, "interrupted"):
            db.execute("SELECT lms_fit('SELECT a.* FROM history a, history b', 'team', '{samples: 1000000}')")
        self.assertLess(time.monotonic() - began, 5)
        self.works(db)

    def test_a_denied_pragma_is_explained(self):
        db = connect()
        db.set_authorizer(lambda action, *_: sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_PRAGMA else sqlite3.SQLITE_OK)
        with self.assertRaisesRegex(sqlite3.OperationalError, "authorizer.*PRAGMA table_info"):
            db.execute("SELECT linear_fit('history', 'effort')")

    def test_threads(self):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda size: self.works(connect(), size), range(32)))

    def test_forked_child_gets_an_error_and_does_not_hang(self):
        db = connect()
        self.works(db)
        pending = db.execute("SELECT * FROM predict_rows(linear_fit('history', 'effort'), 'history')")
        attempts = [
            connect,
            pending.fetchall,
            lambda: self.works(db),
            lambda: db.execute("SELECT mae(1, 2)"),
            lambda: db.execute("SELECT * FROM model_zones('m')"),
        ]
        child = os.fork()
        if child == 0:
            refused = 0
            for attempt in attempts:
                try:
                    attempt()
                except sqlite3.OperationalError as error:
                    refused += "forked" in str(error)
            db.close()
            os._exit(refused)
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), len(attempts))
        self.works(db)


unittest.main(argv=sys.argv[:1])
