"""The whole analysis of two columns, behind both lesson 13 and `byhand report`.

sample.py takes the columns, checks.py looks for trouble, cautions.py and paragraph.py put the
results into words (through names.py and phrases.py), parts.py lays them out, and files.py
saves them.
"""

from byhand.report.analysis import Analysis, analyse

__all__ = ["Analysis", "analyse"]
