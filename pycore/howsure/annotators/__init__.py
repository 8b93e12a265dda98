"""Who is annotating: what the votes and the files say of the annotators, whatever the question."""
