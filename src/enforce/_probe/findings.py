"""What the doctor finds in binaries and in the installation."""

from attrs import Factory, define

from enforce._binaries.model import Binary


@define
class Findings:
    binaries: list[Binary] = Factory(list)  # those that hold GPU code, or are unread
    problems: list[str] = Factory(list)
    unknowns: list[str] = Factory(list)  # what could not be read or judged
    notes: list[str] = Factory(list)

    def list_binaries(self, binaries: list[Binary]) -> None:
        self.binaries += [binary for binary in binaries if binary.units or binary.unread]
        self.unknowns += [
            f"{binary.file} was not read: {binary.unread}." for binary in binaries if binary.unread
        ]
