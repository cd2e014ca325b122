- id: enforce-lint
  name: enforce lint
  description: Find the GPU calls that nobody checks.
  entry: enforce lint
  language: python
  # Each run reads the whole checkout, for its macros and callers.
  require_serial: true
  # The extra `lint`, which pre-commit has no way to ask for.
  additional_dependencies: ["tree-sitter>=0.25", "tree-sitter-cuda>=0.21.1"]
  files: '(?i)\.(c|cc|cpp|cxx|c\+\+|cu|cuh|hip|h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|py)$'
