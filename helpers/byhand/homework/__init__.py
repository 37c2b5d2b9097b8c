"""Set homework, and grade it. docs/homework.md and docs/writing-homework.md are the manual.

In a notebook
    authoring    the `hw` of a master
    recorder     the `hw` of a student, copied into their notebook
`byhand assign` starts in issuing
    master       sorts a master's cells into public and private
    solving      runs its code on one sample, also for follow-through
    pool         vets samples, and keys them
    assignment   the result, which everything below reads
    student      builds the notebook to post
`byhand grade` starts in grading, and ends in results
    collecting   stores each file's work, using inbox (zips and folders), senders (an LMS's file
                 names), submission (the records in a notebook) and, if asked, rerun
    roll         turns files into students, checked against roster (an LMS's gradebook)
    scoring      the automatic marks
    marks        the instructor's marks
    feedback     the students' pages; class_pages has the instructor's
The other commands
    server (mark), simulating (simulate), packing (pack), gradescope (assign --gradescope)
Shared
    files, pages, progress, sheets
"""

from byhand.homework.authoring import Homework

__all__ = ["Homework"]
