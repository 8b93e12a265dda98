"""The papers behind an analysis, as BibTeX."""

from howsure.exports.writeup import methods
from howsure.labels.analysis import Analysis

# By the words that cite each in the methods paragraph.
_REFERENCES = {
    "Krippendorff, 2019": r"""@book{krippendorff2019content,
  author    = {Krippendorff, Klaus},
  title     = {Content Analysis: An Introduction to Its Methodology},
  edition   = {4th},
  publisher = {SAGE},
  year      = {2019}
}""",
    "Passonneau, 2006": r"""@inproceedings{passonneau2006measuring,
  author    = {Passonneau, Rebecca},
  title     = {Measuring Agreement on Set-valued Items ({MASI}) for Semantic and Pragmatic
               Annotation},
  booktitle = {Proceedings of the Fifth International Conference on Language Resources and
               Evaluation},
  year      = {2006}
}""",
    "Whitehill et al., 2009": r"""@inproceedings{whitehill2009whose,
  author    = {Whitehill, Jacob and Ruvolo, Paul and Wu, Tingfan and Bergsma, Jacob and
               Movellan, Javier},
  title     = {Whose Vote Should Count More: Optimal Integration of Labels from Labelers of
               Unknown Expertise},
  booktitle = {Advances in Neural Information Processing Systems 22},
  year      = {2009}
}""",
    "Dawid and Skene, 1979": r"""@article{dawid1979maximum,
  author  = {Dawid, A. P. and Skene, A. M.},
  title   = {Maximum Likelihood Estimation of Observer Error-Rates Using the {EM} Algorithm},
  journal = {Journal of the Royal Statistical Society, Series C (Applied Statistics)},
  volume  = {28},
  number  = {1},
  pages   = {20--28},
  year    = {1979}
}""",
    "Hovy et al., 2013": r"""@inproceedings{hovy2013learning,
  author    = {Hovy, Dirk and Berg-Kirkpatrick, Taylor and Vaswani, Ashish and Hovy, Eduard},
  title     = {Learning Whom to Trust with {MACE}},
  booktitle = {Proceedings of the 2013 Conference of the North {A}merican Chapter of the
               Association for Computational Linguistics: Human Language Technologies},
  pages     = {1120--1130},
  year      = {2013}
}""",
    "Li et al., 2019": r"""@inproceedings{li2019exploiting,
  author    = {Li, Yuan and Rubinstein, Benjamin I. P. and Cohn, Trevor},
  title     = {Exploiting Worker Correlation for Label Aggregation in Crowdsourcing},
  booktitle = {Proceedings of the 36th International Conference on Machine Learning},
  year      = {2019}
}""",
    "Clopper and Pearson, 1934": r"""@article{clopper1934use,
  author  = {Clopper, C. J. and Pearson, E. S.},
  title   = {The Use of Confidence or Fiducial Limits Illustrated in the Case of the Binomial},
  journal = {Biometrika},
  volume  = {26},
  number  = {4},
  pages   = {404--413},
  year    = {1934}
}""",
}

_SOFTWARE = """@misc{howsure,
  key   = {howsure},
  title = {{howsure}},
  note  = {Software, version %s}
}"""


def bibtex(analysis: Analysis) -> str:
    """An entry for howsure, and one for each paper that the methods paragraph cites."""
    paragraph = methods(analysis)
    cited = [entry for words, entry in _REFERENCES.items() if words in paragraph]
    return "\n\n".join([_SOFTWARE % analysis.summary.version, *cited])
