# Makes a header read as a user sees it. Each line keeps its number, for Doxygen's warnings.

# Markdown wants an example indented by four spaces.
s,^( *///)   ,\1     ,

# Nobody writes the inline namespace.
s,^inline namespace v[0-9]+ \{,,
s,^\}  // namespace v[0-9]+,,

# Macros that stand for attributes, and those that declare the error classes.
/^#/!s/ENFORCE_DETAIL_(ANYWHERE|ANY_TYPE|(WARM_)?API|(BEGIN|END)_PRIVATE|EXPORT|HIDDEN|INLINE|OUT_OF_LINE|REFUSES_ITSELF)\b//g
s/^ENFORCE_DETAIL_ERROR_CLASS\(\w+, (\w+), (\w+)\)/class \1 : public \2 {};/
s/^ENFORCE_DETAIL_EACH_KIND.*/struct EachKind {};/

# The parentheses keep a user's macro named `check` away.
s/void\(check\)/void check/

# Doxygen sees a macro only where its definition is reached.
s/^#if !defined\(ENFORCE_SEPARATE_COMPILATION\).*/#if 1/
