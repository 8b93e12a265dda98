"""What the page can ask, as in "study.read". A job turns form values into a call of the library.

Each module is imported when first asked, so that the page starts without the planner and exports.
"""
