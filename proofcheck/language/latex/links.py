"""The links of a paper, and the status that a link gets from the verdicts of its readings.

paper = find_links(document)              # reads, and checks nothing
outcome = judge_link(paper.links[0], examine)
"""

from proofcheck.language.latex.context.facts import Origin
from proofcheck.language.latex.context.paper import Link, NotRead, Paper, Taken
from proofcheck.language.latex.context.status import Examiner, Outcome, judge_link
from proofcheck.language.latex.context.walking import find_links

__all__ = ["Examiner", "Link", "NotRead", "Origin", "Outcome", "Paper", "Taken", "find_links", "judge_link"]
