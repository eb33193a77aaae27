"""What the source of compiled modules may define beyond their stubs."""

import re

from ptodoc.model.facts import Sources, fact


@fact
def bound_words(sources: Sources) -> dict[str, None]:
    """A binding gives each function, attribute and keyword its name in a string."""
    texts = (sources.text(path) for path in sources.files(sources.settings.python.bindings))
    return dict.fromkeys(sorted({word for text in texts for word in re.findall(r'"(\w+)"', text)}))
