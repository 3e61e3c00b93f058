"""Prints a SQLite database as SQL."""

import sqlite3
import sys

print("\n".join(sqlite3.connect(sys.argv[1]).iterdump()))
