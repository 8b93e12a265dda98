"""The EM loop, special functions and array helpers, which know nothing of annotation."""
