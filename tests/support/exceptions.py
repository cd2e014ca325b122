"""Stand-ins for the exceptions of packages that the tests do not install."""


class XlaRuntimeError(RuntimeError):
    """A GPU package's exception that has text and no code."""

    __module__ = "jaxlib"
