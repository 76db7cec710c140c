"""Measures Kachel beside other engines; bench/compare runs it."""
