"""What a page states, read once for every rule that judges it.

Most modules read one kind of claim, and are named after it. These serve every kind:

- sentences: where a sentence or a clause ends. lead_ins: the paragraphs that introduce a block.
- exemptions: whether the page shows something as wrong, or says that it does not exist. It asks labels,
  comments, denials and words. A rule about names can pass its findings through vouched instead.
- code_words: the words in code type. target_names: the targets that a text names.
"""
