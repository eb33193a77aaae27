"""C++ as it is searched without a parser. The patterns hold no groups, so they can be combined."""

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".cuh")
SOURCE_FILES = ("*.cpp", "*.cc", "*.cxx")

STRING = r'"(?:[^"\\\n]|\\.)*"'
CHARACTER = r"'(?:[^'\\\n]|\\.)*'"
COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"  # one that is never closed runs to the end
INCLUDE = r'(?m:^)[ \t]*#[ \t]*include[ \t]*[<"]'  # up to the file's name
