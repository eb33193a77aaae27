"""Regular expressions for C++ that is searched as text. They hold no groups, so they can be combined."""

STRING = r'"(?:[^"\\\n]|\\.)*"'
CHARACTER = r"'(?:[^'\\\n]|\\.)*'"
COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"  # one that is never closed runs to the end
INCLUDE = r'(?m:^)[ \t]*#[ \t]*include[ \t]*[<"]'  # up to the file's name
