"""The papers behind a methods paragraph, as BibTeX."""

from howsure.version import __version__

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
    "Shrout and Fleiss, 1979": r"""@article{shrout1979intraclass,
  author  = {Shrout, Patrick E. and Fleiss, Joseph L.},
  title   = {Intraclass Correlations: Uses in Assessing Rater Reliability},
  journal = {Psychological Bulletin},
  volume  = {86},
  number  = {2},
  pages   = {420--428},
  year    = {1979}
}""",
    "Samejima, 1969": r"""@article{samejima1969estimation,
  author  = {Samejima, Fumiko},
  title   = {Estimation of Latent Ability Using a Response Pattern of Graded Scores},
  journal = {Psychometrika},
  volume  = {34},
  number  = {S1},
  pages   = {1--97},
  year    = {1969}
}""",
    "Bradley and Terry (1952)": r"""@article{bradley1952rank,
  author  = {Bradley, Ralph Allan and Terry, Milton E.},
  title   = {Rank Analysis of Incomplete Block Designs: {I}. {T}he Method of Paired Comparisons},
  journal = {Biometrika},
  volume  = {39},
  number  = {3/4},
  pages   = {324--345},
  year    = {1952}
}""",
    "Cameron et al., 2011": r"""@article{cameron2011robust,
  author  = {Cameron, A. Colin and Gelbach, Jonah B. and Miller, Douglas L.},
  title   = {Robust Inference with Multiway Clustering},
  journal = {Journal of Business \& Economic Statistics},
  volume  = {29},
  number  = {2},
  pages   = {238--249},
  year    = {2011}
}""",
    "Calderon et al., 2025": r"""@inproceedings{calderon2025alternative,
  author    = {Calderon, Nitay and Reichart, Roi and Dror, Rotem},
  title     = {The Alternative Annotator Test for {LLM}-as-a-Judge: How to Statistically Justify
               Replacing Human Annotators with {LLMs}},
  booktitle = {Proceedings of the Association for Computational Linguistics},
  year      = {2025}
}""",
    "Angelopoulos et al., 2023": r"""@misc{angelopoulos2023ppi,
  author = {Angelopoulos, Anastasios N. and Duchi, John C. and Zrnic, Tijana},
  title  = {{PPI++}: Efficient Prediction-Powered Inference},
  note   = {arXiv:2311.01453},
  year   = {2023}
}""",
    "Holm, 1979": r"""@article{holm1979simple,
  author  = {Holm, Sture},
  title   = {A Simple Sequentially Rejective Multiple Test Procedure},
  journal = {Scandinavian Journal of Statistics},
  volume  = {6},
  number  = {2},
  pages   = {65--70},
  year    = {1979}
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


def bibtex(paragraph: str) -> str:
    """An entry for howsure, and one for each paper that the methods paragraph cites."""
    cited = [entry for words, entry in _REFERENCES.items() if words in paragraph]
    return "\n\n".join([_SOFTWARE % __version__, *cited])
